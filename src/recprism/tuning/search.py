"""The search for one model's best settings on one split."""

import logging
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from recprism.errors import InputError
from recprism.interactions.matrices import Task
from recprism.models.base import IterativeModel, Model, stops_early
from recprism.models.checks import check_storable
from recprism.models.costs import Size
from recprism.models.space import Space
from recprism.tuning.checkpoints import Checkpoint
from recprism.tuning.journal import read_journal, write_journal
from recprism.tuning.moves import propose_move
from recprism.tuning.progress import log_progress
from recprism.tuning.proposals import propose
from recprism.tuning.pruning import is_hopeless, pace
from recprism.tuning.settings import TuningSettings
from recprism.tuning.trial import StoppingRule, Trial, best_trial, run_trial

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

    @property
    def constants(self) -> dict[str, Any]:
        """`fixed`, where the default search gives its usual value to a setting left at None."""
        usual, fields = (
            self.model.usual if self.tuning.prune else {},
            self.model.Settings.model_fields,
        )
        unset = [
            name for name, value in self.fixed.items() if value is fields[name].default is None
        ]
        return self.fixed | {name: usual.get(name) for name in unset}

    def run(
        self,
        task: Task,
        journal: Path | None = None,
        after_trial: Callable[[list[Trial]], None] | None = None,
        checkpoint: Checkpoint | None = None,
    ) -> list[Trial]:
        """All trials of the budget, taking those that `journal` already holds from it.

        `after_trial` is given the trials so far. With `checkpoint`, a trial that was interrupted
        continues where it was last saved.
        """
        if not np.diff(task.targets.indptr)[np.diff(task.histories.indptr) > 0].any():
            raise InputError(
                "Tuning needs validation interactions of users with a history, and this split "
                "has none. Add some, or fix every hyperparameter, epochs included."
            )
        trials = read_journal(journal)[: self.tuning.trials]
        if trials:
            log.info("resumed after %d trials", len(trials))
        else:
            check_storable(self.model, self.fixed, task.training, self.device)
        resumed, started = len(trials), time.monotonic()
        while len(trials) < self.tuning.trials:
            trial = self.next_trial(trials)
            if trial is None:
                log.info("ended after %d trials: no other settings exist", len(trials))
                break
            trials.append(self._try(trial, trials, task, checkpoint))
            if journal:
                write_journal(journal, trials)
            if checkpoint:
                checkpoint.discard()
            log_progress(
                trials, self.tuning, (time.monotonic() - started) / (len(trials) - resumed)
            )
            if after_trial:
                after_trial(trials)
        return trials

    def outcome(self, trials: list[Trial]) -> dict[str, Any]:
        """The best trial's complete settings, with its epoch count; its score; and every trial."""
        best = best_trial(trials)
        if best is None:
            raise InputError(
                f"All {len(trials)} trials diverged. Lower learning_rate, or raise tuning.trials."
            )
        epochs = {"epochs": best.epochs} if self.stops_early else {}
        return {
            "settings": self.constants | best.settings | best.used | epochs,
            "metric": self.tuning.metric,
            "score": best.score,
            "budget": self.tuning.trials,
            "trials": [asdict(trial) for trial in trials],
        }

    def model_for(self, trial: Trial, precision: str | None = None) -> Model:
        epochs = {"epochs": self.tuning.max_epochs} if self.stops_early else {}
        settings = self.constants | trial.settings | epochs
        return self.model(settings, self.seed, self.device, precision or self.precision)

    def stopping_rule(self, earlier: list[Trial]) -> StoppingRule:
        return StoppingRule(
            self.tuning,
            self.stops_early,
            is_hopeless=lambda running: self.tuning.prune and is_hopeless(running, earlier),
            warm_up_epochs=getattr(self.model, "warm_up_epochs", 0) if self.tuning.prune else 0,
        )

    def next_trial(self, earlier: list[Trial]) -> Trial | None:
        if not self.tuning.prune:
            return propose(self.space, earlier, self.seed)
        move = propose_move(self.space, earlier, self._relative_cost)
        return move or propose(self.space, earlier, self.seed, self.model.usual)

    def _relative_cost(self, settings: dict[str, Any]) -> float:
        """Of a whole trial, which needs more epochs at a slower pace."""
        complete = self.model.Settings.model_construct(**self.fixed | settings)
        return self.model.cost(complete, Size()).seconds / pace(settings)

    def _try(
        self, trial: Trial, earlier: list[Trial], task: Task, checkpoint: Checkpoint | None
    ) -> Trial:
        key = f"trial {len(earlier) + 1}"
        saved = checkpoint.read(key) if checkpoint else None
        if saved:
            trial = Trial(**saved.notes)
            log.info("resumed %s after epoch %d", key, saved.epoch)
        model = self._model_as_before(trial, trial if saved or not earlier else earlier[-1])

        def save(epoch: int) -> None:
            if checkpoint and isinstance(model, IterativeModel):
                checkpoint.save_if_due(key, model, epoch, asdict(trial))

        resumed = (saved.epoch, saved.arrays) if saved else None
        run_trial(trial, model, task, self.stopping_rule(earlier), save, resumed)
        return trial

    def _model_as_before(self, trial: Trial, before: Trial) -> Model:
        """A search keeps the precision it began in, whatever `auto` means on this machine."""
        model = self.model_for(trial, before.precision if self.precision == "auto" else None)
        environment = model.environment()
        if before.device not in (None, environment["device"]):
            log.warning(
                "The search ran on %s so far and continues on %s, which can change last digits. "
                "tuning.json gives each trial's device.",
                before.device,
                environment["device"],
            )
        trial.device, trial.precision = environment["device"], environment["precision"]
        return model
