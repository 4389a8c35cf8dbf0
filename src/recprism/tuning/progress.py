"""The line that a search logs after each trial."""

import logging
from datetime import timedelta

from recprism.tuning.settings import TuningSettings
from recprism.tuning.trial import Trial

log = logging.getLogger(__name__)


def log_progress(trials: list[Trial], tuning: TuningSettings, seconds_each: float) -> None:
    scores = [trial.score for trial in trials if trial.score is not None]
    best = f"{max(scores):.4f}" if scores else "none"
    left = timedelta(seconds=round(seconds_each * (tuning.trials - len(trials))))
    log.info(
        f"trial {len(trials)} of {tuning.trials} {trials[-1].status}; "
        f"best {tuning.metric} {best}; about {left} left"
    )
