"""Random and TPE proposals: functions of the seed and the earlier trials alone."""

import itertools
import math
from typing import Any

import numpy as np

from recprism.models.space import Choice, Range, Space
from recprism.tuning.trial import Trial

_FIRST_RANDOM, _MOST_RANDOM = 3, 20
_MOST_LISTED = 10_000


def is_random(number: int) -> bool:
    """The first three trials are random, then every third until twenty have been.

    The random share thus scales with the budget without depending on it, so a search that is
    continued equals one that had the larger budget from the start.
    """
    later = number - _FIRST_RANDOM
    return later < 0 or (later % 3 == 2 and later // 3 < _MOST_RANDOM - _FIRST_RANDOM)


def propose(
    space: Space, earlier: list[Trial], seed: int, usual: dict[str, Any] | None = None
) -> Trial | None:
    """A trial with settings not tried yet; None once a finite space is used up.

    The first comes as near to `usual` as the space allows.
    """
    space = dict(sorted(space.items()))
    generator = np.random.default_rng([seed, len(earlier)])
    tried = [trial.settings for trial in earlier]
    untried = _untried(space, tried)
    if untried == []:
        return None
    random = is_random(len(earlier))
    start = usual if usual and not earlier else {}
    known = {name: nearest(space[name], start[name]) for name in space if name in start}
    settings = {}
    if known.keys() != space.keys():  # importing hyperopt takes a second
        settings = _ask_hyperopt(space, earlier, random, int(generator.integers(2**31)))
    if known:
        return Trial(settings | known, "usual")
    if untried and settings in tried:
        return Trial(untried[generator.integers(len(untried))], "random")
    return Trial(settings, "random" if random else "tpe")


def _untried(space: Space, tried: list[dict[str, Any]]) -> list[dict[str, Any]] | None:
    """What is left of a small finite space; None for any other."""
    options: list[Any] = []
    for values in space.values():
        if isinstance(values, Choice):
            options.append(values.values)
        elif values.step and (steps := (values.high - values.low) / values.step) < _MOST_LISTED:
            ticks = range(math.floor(steps + 1e-9) + 1)
            options.append([_snap(values, values.low + tick * values.step) for tick in ticks])
        else:
            return None
    if math.prod(map(len, options)) > _MOST_LISTED:
        return None
    everything = (dict(zip(space, values, strict=True)) for values in itertools.product(*options))
    return [settings for settings in everything if settings not in tried]


def _ask_hyperopt(space: Space, earlier: list[Trial], random: bool, seed: int) -> dict[str, Any]:
    import hyperopt
    from hyperopt.fmin import generate_trial

    history = []
    for number, trial in enumerate(earlier):
        raw = {name: _to_raw(space[name], value) for name, value in trial.settings.items()}
        failed = trial.score is None
        result = {"status": "ok", "loss": math.inf if failed else -(trial.score or 0)}
        state = {"state": hyperopt.JOB_STATE_DONE, "result": result}
        history.append(generate_trial(number, raw) | state)
    trials = hyperopt.trials_from_docs(history)
    priors = {name: _prior(name, values) for name, values in space.items()}
    domain = hyperopt.Domain(lambda _: None, priors)
    if random:
        [proposal] = hyperopt.rand.suggest([len(history)], domain, trials, seed)
    else:
        [proposal] = hyperopt.tpe.suggest(
            [len(history)], domain, trials, seed, n_startup_jobs=0, verbose=False
        )
    return {name: _from_raw(space[name], proposal["misc"]["vals"][name][0]) for name in space}


def _prior(name: str, values: Range | Choice) -> Any:
    from hyperopt import hp

    if isinstance(values, Choice):
        return hp.choice(name, list(range(len(values.values))))
    if values.log:
        return hp.loguniform(name, math.log(values.low), math.log(values.high))
    # Half a step beyond each end makes the ends as likely as the other values.
    margin = (values.step or 0) / 2
    return hp.uniform(name, values.low - margin, values.high + margin)


def _to_raw(values: Range | Choice, value: Any) -> Any:
    return values.values.index(value) if isinstance(values, Choice) else value


def _from_raw(values: Range | Choice, raw: Any) -> Any:
    return values.values[raw] if isinstance(values, Choice) else _snap(values, float(raw))


def nearest(values: Range | Choice, wanted: Any) -> Any:
    if isinstance(values, Range):
        return _snap(values, min(max(wanted, values.low), values.high))
    if values.is_numeric and isinstance(wanted, int | float):
        return min(values.values, key=lambda value: abs(value - wanted))
    return wanted if wanted in values.values else values.values[0]


def _snap(values: Range, value: float) -> float:
    """Onto the range's steps, and to six digits so that a table of settings holds it exactly."""
    if values.step:
        last = math.floor((values.high - values.low) / values.step + 1e-9)
        tick = min(max(round((value - values.low) / values.step), 0), last)
        value = values.low + tick * values.step
    return value if isinstance(value, int) else float(f"{value:.6g}")
