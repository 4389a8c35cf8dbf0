"""The fitting stage: a model's final training, on all but the test set."""

from collections.abc import Callable

import numpy as np

from recprism.interactions.matrices import SplitMatrices
from recprism.models.base import IterativeModel, Model
from recprism.models.memory import within_memory
from recprism.models.storage import TrainedModel


def fit_model(
    model: Model,
    split: SplitMatrices,
    after_epoch: Callable[[int], object] | None = None,
    resumed: tuple[int, dict[str, np.ndarray]] | None = None,
) -> TrainedModel:
    """Train on the training and validation sets together.

    For a model with epochs, `after_epoch` is told how many are done, and `resumed` continues
    from such a count and the `snapshot` that was taken then.
    """
    task = split.test_task
    model.folds_in = task.folds_in
    with within_memory(model, task.training):
        # A plug-in's own `fit` may do more than loop over the epochs.
        if isinstance(model, IterativeModel) and type(model).fit is IterativeModel.fit:
            model.start(task.training)
            done = 0
            if resumed:
                done, arrays = resumed
                model.resume(arrays)
            for epoch in range(done + 1, model.settings.epochs + 1):
                model.run_epoch()
                if after_epoch:
                    after_epoch(epoch)
        else:
            model.fit(task.training)
    return TrainedModel(model, split.users, split.items, task.histories)
