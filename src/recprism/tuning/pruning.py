"""Deciding that a trial will not beat the earlier ones."""

import numpy as np

from recprism.tuning.trial import Trial

_QUANTILE = 0.75


def is_hopeless(trial: Trial, earlier: list[Trial]) -> bool:
    """Whether the trial both lags and is too slow to catch up.

    It lags if it is outside the best quarter of the earlier trials after the same work. It is
    too slow if repeating the gain of its last doubling of epochs would not reach the best score.
    Work is counted, not timed, so that a search can be repeated.
    """
    rivals = [other for other in earlier if other.score is not None]
    if len(rivals) < 2 or len(trial.curve) < 2:
        return False
    work = trial.curve[-1][0] * trial.epoch_cost
    score = _best_within(trial, work)
    lags = score < np.quantile([_best_within(other, work) for other in rivals], _QUANTILE)
    hope = 2 * score - _best_within(trial, work / 2)
    return bool(lags and hope < max(other.score or 0 for other in rivals))


def _best_within(trial: Trial, work: float) -> float:
    """A trial's best score after this much work, or its first if that came later."""
    scores = [score for epoch, score in trial.curve if epoch * trial.epoch_cost <= work]
    return max(scores, default=trial.curve[0][1])
