"""One trial: train with given settings and score on the validation set."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from recprism.effectiveness.evaluation import evaluate_model
from recprism.interactions.matrices import Task
from recprism.models.base import DivergedError, IterativeModel, Model
from recprism.tuning.settings import TuningSettings


@dataclass
class Trial:
    settings: dict[str, Any]
    """The searched values."""
    proposed_by: Literal["usual", "random", "tpe"]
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


def run_trial(
    trial: Trial,
    model: Model,
    task: Task,
    tuning: TuningSettings,
    *,
    stops_early: bool,
    is_hopeless: Callable[[Trial], bool],
) -> None:
    """Fill in the trial's results. Without `stops_early`, the model's own `epochs` are binding."""

    def validate() -> float:
        return evaluate_model(model, task, [tuning.metric])[1].means[tuning.metric]

    model.folds_in = task.folds_in
    started = time.process_time()
    try:
        if isinstance(model, IterativeModel):
            model.start(task.training)
            trial.epoch_cost = model.epoch_cost()
            last = model.settings.epochs
            for epoch in range(1, last + 1):
                model.run_epoch()
                if epoch % tuning.validate_every and epoch < last:
                    continue
                score = validate()
                trial.curve.append([epoch, score])
                if trial.score is None or score > trial.score or not stops_early:
                    trial.score, trial.epochs = score, epoch
                elif epoch - (trial.epochs or 0) >= tuning.patience * tuning.validate_every:
                    break
                if epoch < last and is_hopeless(trial):
                    trial.status = "pruned"
                    break
        else:
            model.fit(task.training)
            trial.score = validate()
    except DivergedError:
        trial.status, trial.score, trial.epochs = "diverged", None, None
    trial.seconds = round(time.process_time() - started, 3)
