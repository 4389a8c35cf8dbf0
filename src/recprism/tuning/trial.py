"""One trial: train with given settings and score on the validation set."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from recprism.effectiveness.evaluation import evaluate_model
from recprism.interactions.matrices import Task
from recprism.models.base import DivergedError, IterativeModel, Model
from recprism.models.memory import within_memory
from recprism.tuning.settings import TuningSettings

LEAST_GAIN = 0.002
"""The share of a score below which the default search does not follow up a gain."""


@dataclass
class Trial:
    settings: dict[str, Any]
    """The searched values."""
    proposed_by: Literal["usual", "local", "random", "tpe"]
    status: Literal["finished", "pruned", "diverged"] = "finished"
    score: float | None = None
    """The best validation score; None if training diverged."""
    epochs: int | None = None
    """The epoch of that score."""
    curve: list[list[float]] = field(default_factory=list)
    """[epoch, score] at each validation."""
    epoch_cost: float = 1
    """The model's own estimate, comparable between the trials of one search."""
    seconds: float = 0
    """Of processor time."""
    used: dict[str, Any] = field(default_factory=dict)
    """The settings that the model had to change, such as a rank above the data's."""
    device: str | None = None
    precision: str | None = None


def best_trial(trials: list[Trial]) -> Trial | None:
    """The first of the finished trials with the highest score."""
    finished = [trial for trial in trials if trial.status == "finished"]
    return max(finished, key=lambda trial: trial.score or 0, default=None)


@dataclass(frozen=True)
class StoppingRule:
    """When a trial is validated, and when it ends."""

    tuning: TuningSettings
    stops_early: bool
    """If not, the model's own `epochs` are binding."""
    is_hopeless: Callable[[Trial], bool]
    warm_up_epochs: int = 0
    """Before this epoch, a score that falls or lags does not end the trial."""
    last_epoch: int | None = None
    """Cuts a trial short without changing the model's settings."""

    def ends(self, trial: Trial, epoch: int, last: int, score: float) -> bool:
        """Add a validation to the trial, and say whether it was the last."""
        trial.curve.append([epoch, score])
        if trial.score is None or score > trial.score or not self.stops_early:
            trial.score, trial.epochs = score, epoch
        since_gain = epoch - max(self._last_gain(trial), self.warm_up_epochs)
        if since_gain >= self.tuning.patience * self.tuning.validate_every:
            return True
        if self.warm_up_epochs <= epoch < last and self.is_hopeless(trial):
            trial.status = "pruned"
            return True
        return epoch in (last, self.last_epoch)

    def _last_gain(self, trial: Trial) -> float:
        """Its epoch. The default search counts small gains only once they add up."""
        if not (self.tuning.prune and self.stops_early):
            return trial.epochs or 0
        last, level = trial.curve[0]
        for epoch, score in trial.curve:
            if score > level * (1 + LEAST_GAIN):
                last, level = epoch, score
        return last


def run_trial(
    trial: Trial,
    model: Model,
    task: Task,
    rule: StoppingRule,
    after_epoch: Callable[[int], object] | None = None,
    resumed: tuple[int, dict[str, np.ndarray]] | None = None,
) -> None:
    """Fill in the trial's results. `after_epoch` and `resumed` are as in `fit_model`."""
    metric, given = rule.tuning.metric, model.settings.model_dump(mode="json")
    started = time.process_time() - trial.seconds

    def validate() -> float:
        return evaluate_model(model, task, [metric])[1].means[metric]

    def train_in_epochs(model: IterativeModel) -> None:
        model.start(task.training)
        trial.epoch_cost, last = model.epoch_cost(), model.settings.epochs
        if resumed:
            model.resume(resumed[1])
        for epoch in range(resumed[0] + 1 if resumed else 1, last + 1):
            model.run_epoch()
            is_validated = epoch % rule.tuning.validate_every == 0 or epoch == last
            if is_validated and rule.ends(trial, epoch, last, validate()):
                return
            if after_epoch:
                trial.seconds = time.process_time() - started
                after_epoch(epoch)

    model.folds_in = task.folds_in
    try:
        with within_memory(model, task.training):
            if isinstance(model, IterativeModel):
                train_in_epochs(model)
            else:
                model.fit(task.training)
                trial.score = validate()
    except DivergedError:
        trial.status, trial.score, trial.epochs = "diverged", None, None
    final = model.settings.model_dump(mode="json")
    trial.used = {name: value for name, value in final.items() if value != given[name]}
    trial.seconds = round(time.process_time() - started, 3)
