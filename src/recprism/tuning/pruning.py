"""Deciding that a trial will not beat the earlier ones."""

from recprism.tuning.trial import Trial


def is_hopeless(trial: Trial, earlier: list[Trial], last_epoch: int) -> bool:
    return False
