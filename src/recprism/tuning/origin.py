"""The trial from which the default search makes its next move."""

import math

from recprism.tuning.trial import Trial

_PRICE_OF_DOUBLE_WORK = 0.003  # as a share of the score


def origin_of(trials: list[Trial]) -> Trial | None:
    """The first finished trial of the highest merit.

    A trial that is nearly the best for far less work is the better base, since its neighbours are
    cheap too. The search's result is still the trial with the highest score.
    """
    finished = [trial for trial in trials if trial.status == "finished"]
    return max(finished, key=merit, default=None)


def merit(trial: Trial) -> float:
    work = (trial.curve[-1][0] if trial.curve else 1) * trial.epoch_cost
    return (trial.score or 0) * math.pow(1 - _PRICE_OF_DOUBLE_WORK, math.log2(work or 1))
