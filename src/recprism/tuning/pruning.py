"""Deciding that a trial will not beat the best one so far."""

from recprism.tuning.trial import Trial


def is_hopeless(trial: Trial, earlier: list[Trial]) -> bool:
    """Whether the trial both lags and is too slow to catch up.

    It lags if the best trial had a higher score after the same work. It is too slow if repeating
    the gain of its last doubling of epochs would not reach that trial's final score. Work is
    counted, not timed, so that a search can be repeated.
    """
    scored = [(other.score, other) for other in earlier if other.score is not None]
    if not scored or len(trial.curve) < 2:
        return False
    best, leader = max(scored, key=lambda pair: pair[0])
    work = trial.curve[-1][0] * trial.epoch_cost
    score = _best_within(trial, work)
    hope = 2 * score - _best_within(trial, work / 2)
    return score < _best_within(leader, work) and hope < best


def _best_within(trial: Trial, work: float) -> float:
    """A trial's best score after this much work, or its first if that came later."""
    scores = [score for epoch, score in trial.curve if epoch * trial.epoch_cost <= work]
    return max(scores, default=trial.curve[0][1])
