"""Deciding that a trial will not beat those before it. Work is counted, so a search repeats."""

from typing import Any

import numpy as np

from recprism.tuning.origin import origin_of
from recprism.tuning.trial import Trial, best_trial

_CLEAR_LAG = 0.01  # as a share of the score


def pace(settings: dict[str, Any]) -> float:
    """How far an epoch moves the weights, comparable between the trials of one search."""
    rate, batch_size = (
        value if isinstance(value := settings.get(name), int | float) and value > 0 else 1
        for name in ("learning_rate", "batch_size")
    )
    return rate / batch_size


def is_hopeless(trial: Trial, earlier: list[Trial]) -> bool:
    """Whether the trial both lags and is too slow to catch up."""
    origin, leader = origin_of(earlier), best_trial(earlier)
    if not (origin and leader) or len(trial.curve) < 2:
        return False
    if trial.proposed_by == "local":
        return _lags_its_origin(trial, origin)
    return _lags_at_equal_work(trial, leader)


def _lags_its_origin(trial: Trial, origin: Trial) -> bool:
    """A neighbour shares its origin's random draws, so their curves can be compared closely.

    One of a slower pace is held against an earlier epoch of the origin. Early gaps often close, so
    the gap must exceed all that the origin went on to gain, by a clear margin.
    """
    epoch, final = trial.curve[-1][0], origin.score or 0
    slowness = max(1, pace(origin.settings) / pace(trial.settings))
    if epoch / slowness < origin.curve[0][0]:
        return False
    then = min(_best_by(origin, epoch / slowness), final)  # with fixed epochs, it may have fallen
    return then - _best_by(trial, epoch) > final - then + _CLEAR_LAG * final


def _lags_at_equal_work(trial: Trial, leader: Trial) -> bool:
    """And repeating the gain of its last doubling of epochs would not reach the leader's score."""
    epoch = trial.curve[-1][0]
    score = _best_by(trial, epoch)
    hope = 2 * score - _best_by(trial, epoch / 2)
    leaders_epoch = epoch * trial.epoch_cost / leader.epoch_cost
    return score < _best_by(leader, leaders_epoch) and hope < (leader.score or 0)


def _best_by(trial: Trial, epoch: float) -> float:
    """The best score up to this epoch, interpolated between validations."""
    epochs, scores = np.transpose(trial.curve)
    return float(np.interp(epoch, epochs, np.maximum.accumulate(scores)))
