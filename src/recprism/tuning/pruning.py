"""Deciding that a trial will not beat the best one so far."""

from typing import Any

from recprism.tuning.trial import Trial

_NEIGHBOURS_ALLOWANCE = 2


def pace(settings: dict[str, Any]) -> float:
    """How far an epoch moves the weights, comparable between the trials of one search."""
    rate, batch_size = (
        value if isinstance(value := settings.get(name), int | float) and value > 0 else 1
        for name in ("learning_rate", "batch_size")
    )
    return rate / batch_size


def is_hopeless(trial: Trial, earlier: list[Trial]) -> bool:
    """Whether the trial both lags and is too slow to catch up.

    It lags if the best trial had a higher score after the same work. A neighbour of the best
    trial is allowed twice the work, and more in proportion if its pace is slower. It is too slow
    if repeating the gain of its last doubling of epochs would not reach that trial's final score.
    Work is counted, not timed, so that a search can be repeated.
    """
    scored = [(other.score, other) for other in earlier if other.score is not None]
    if not scored or len(trial.curve) < 2:
        return False
    best, leader = max(scored, key=lambda pair: pair[0])
    work = leaders_work = trial.curve[-1][0] * trial.epoch_cost
    if trial.proposed_by == "local":
        slowness = max(1, pace(leader.settings) / pace(trial.settings))
        leaders_work /= _NEIGHBOURS_ALLOWANCE * slowness
        if leaders_work < leader.curve[0][0] * leader.epoch_cost:
            return False
    score = _best_within(trial, work)
    hope = 2 * score - _best_within(trial, work / 2)
    return score < _best_within(leader, leaders_work) and hope < best


def _best_within(trial: Trial, work: float) -> float:
    """A trial's best score after this much work, or its first if that came later."""
    scores = [score for epoch, score in trial.curve if epoch * trial.epoch_cost <= work]
    return max(scores, default=trial.curve[0][1])
