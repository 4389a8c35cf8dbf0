"""Taking over the trials of an earlier release, whose code may or may not give other results.

They are kept if the search would propose them and end them as it did, and if some give the same
scores again: the best trial in full, and those at the edges of the space up to their first score.
"""

import logging
from dataclasses import replace
from pathlib import Path

from recprism.errors import InputError
from recprism.interactions.matrices import Task
from recprism.models.space import Choice, Space
from recprism.tuning.journal import read_journal, write_journal
from recprism.tuning.proposals import propose
from recprism.tuning.search import Search
from recprism.tuning.trial import Trial, run_trial

log = logging.getLogger(__name__)


def adopt_earlier_journal(earlier: list[Path], journal: Path, search: Search, task: Task) -> None:
    """Copy the longest of the earlier journals that holds, or say why none does."""
    reasons = []
    for trials in sorted(_readable_journals(earlier), key=len, reverse=True):
        if reason := _other_search(trials, search) or _other_scores(trials, search, task):
            reasons.append(
                f"The {len(trials)} trials of an earlier release are not used: {reason}."
            )
            continue
        environment = search.model_for(trials[0]).environment()
        write_journal(journal, [_in_environment(trial, environment) for trial in trials])
        log.warning("Kept the %d trials of an earlier release, which still hold.", len(trials))
        return
    if reasons:
        log.warning("%s The search starts again.", reasons[0])


def _in_environment(trial: Trial, environment: dict[str, str]) -> Trial:
    """Format 1 did not record it."""
    device, precision = environment["device"], environment["precision"]
    return trial if trial.device else replace(trial, device=device, precision=precision)


def _readable_journals(paths: list[Path]) -> list[list[Trial]]:
    found = []
    for path in paths:
        try:
            found.append(read_journal(path))
        except InputError:
            log.warning("%s is damaged, so its trials are not used.", path)
    return [trials for trials in found if trials]


def _other_search(trials: list[Trial], search: Search) -> str | None:
    """Releases may differ in the usual settings, so any within the space will do."""
    has_moves = any(trial.proposed_by == "local" for trial in trials)
    for number, trial in enumerate(trials):
        earlier = trials[:number]
        if trial.proposed_by == "usual":
            proposed = propose(search.space, [], search.seed, trial.settings)
        elif has_moves:
            proposed = search.next_trial(earlier)
        else:
            proposed = propose(search.space, earlier, search.seed)
        if proposed is None or proposed.settings != trial.settings:
            return "they were drawn from other search ranges, or in another order"
        if not _ends_alike(trial, earlier, search):
            return "they ran under other `tuning` settings"
    return None


def _ends_alike(trial: Trial, earlier: list[Trial], search: Search) -> bool:
    if trial.status == "diverged" or not trial.curve:
        return True
    again = Trial(trial.settings, trial.proposed_by, epoch_cost=trial.epoch_cost)
    rule = search.stopping_rule(earlier)
    last = search.fixed.get("epochs", search.tuning.max_epochs)
    endings = [rule.ends(again, int(epoch), last, score) for epoch, score in trial.curve]
    return endings.count(True) == endings[-1] == 1 and again.status == trial.status


def _other_scores(trials: list[Trial], search: Search, task: Task) -> str | None:
    scored = [trial for trial in trials if trial.score is not None]
    if not scored:
        return "all of them diverged"
    best = max(scored, key=lambda trial: trial.score or 0)
    edges = _at_the_edges(scored, search.space)
    for number, trial in enumerate(trials, 1):
        if trial is not best and trial not in edges:
            continue
        curve = trial.curve if trial is best else trial.curve[:1]
        again = Trial(trial.settings, trial.proposed_by)
        rule = replace(search.stopping_rule([]), last_epoch=int(curve[-1][0]) if curve else None)
        run_trial(again, search.model_for(again, trial.precision), task, rule)
        if _scores(again.curve, again.score) != _scores(curve, trial.score):
            return (
                f"trial {number} no longer gives the scores that it gave, so the model, "
                "its default settings, the data or the machine's arithmetic has changed"
            )
        trial.used = again.used
    return None


def _scores(curve: list[list[float]], score: float | None) -> list[tuple[float, float]]:
    return [(epoch, round(value, 9)) for epoch, value in curve or [[0, score or 0]]]


def _at_the_edges(trials: list[Trial], space: Space) -> list[Trial]:
    """A trial with each setting's least and greatest value, or with each of its choices."""
    found = []
    for name, values in space.items():
        by_value = {trial.settings[name]: trial for trial in trials}
        edges = by_value if isinstance(values, Choice) else (min(by_value), max(by_value))
        found += [by_value[value] for value in edges]
    return found
