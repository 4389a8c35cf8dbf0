"""The search for one model's best settings on one split."""

import logging
import time
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np

from recprism.errors import InputError
from recprism.interactions.matrices import Task
from recprism.models.base import Model, stops_early
from recprism.models.space import Space
from recprism.tuning.journal import read_journal, write_journal
from recprism.tuning.proposals import propose
from recprism.tuning.pruning import is_hopeless
from recprism.tuning.settings import TuningSettings
from recprism.tuning.trial import Trial, run_trial

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Search:
    """Trains on one matrix and scores on another. It is never given the test set."""

    model: type[Model]
    fixed: dict[str, Any]
    space: Space
    tuning: TuningSettings
    seed: int
    device: str = "cpu"
    precision: str = "auto"

    @property
    def stops_early(self) -> bool:
        return stops_early(self.model, self.fixed)

    def run(self, task: Task, journal: Path | None = None) -> list[Trial]:
        """All trials of the budget, taking those that `journal` already holds from it."""
        if not np.diff(task.targets.indptr)[np.diff(task.histories.indptr) > 0].any():
            raise InputError(
                "Tuning needs validation interactions of users with a history, and this split has none. "
                "Add some, or fix every hyperparameter, epochs included."
            )
        trials = read_journal(journal)[: self.tuning.trials]
        if trials:
            log.info("resumed after %d trials", len(trials))
        # Pruning needs a good trial to hold the others against.
        usual = self.model.usual if self.tuning.prune else None
        resumed, started = len(trials), time.monotonic()
        while len(trials) < self.tuning.trials:
            trial = propose(self.space, trials, self.seed, usual)
            if trial is None:
                log.info("ended after %d trials: no other settings exist", len(trials))
                break
            self._try(trial, trials, task)
            trials.append(trial)
            if journal:
                write_journal(journal, trials)
            log.info(self._progress(trials, (time.monotonic() - started) / (len(trials) - resumed)))
        return trials

    def outcome(self, trials: list[Trial]) -> dict[str, Any]:
        """The best trial's complete settings, with its epoch count; its score; and every trial."""
        scored = [trial for trial in trials if trial.status == "finished"]
        if not scored:
            raise InputError(
                f"All {len(trials)} trials diverged. Lower learning_rate, or raise tuning.trials."
            )
        best = max(scored, key=lambda trial: trial.score or 0)
        epochs = {"epochs": best.epochs} if self.stops_early else {}
        return {
            "settings": self.fixed | best.settings | epochs,
            "metric": self.tuning.metric,
            "score": best.score,
            "budget": self.tuning.trials,
            "trials": [asdict(trial) for trial in trials],
        }

    def _try(self, trial: Trial, earlier: list[Trial], task: Task) -> None:
        epochs = {"epochs": self.tuning.max_epochs} if self.stops_early else {}
        settings = self.fixed | trial.settings | epochs
        run_trial(
            trial,
            self.model(settings, self.seed, self.device, self.precision),
            task,
            self.tuning,
            stops_early=self.stops_early,
            is_hopeless=lambda running: self.tuning.prune and is_hopeless(running, earlier),
        )

    def _progress(self, trials: list[Trial], seconds_each: float) -> str:
        scores = [trial.score for trial in trials if trial.score is not None]
        best = f"{max(scores):.4f}" if scores else "none"
        left = timedelta(seconds=round(seconds_each * (self.tuning.trials - len(trials))))
        return (
            f"trial {len(trials)} of {self.tuning.trials} {trials[-1].status}; "
            f"best {self.tuning.metric} {best}; about {left} left"
        )
