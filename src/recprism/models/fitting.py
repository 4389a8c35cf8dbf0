"""The fitting stage: a model's final training, on all but the test set."""

from recprism.interactions.matrices import SplitMatrices
from recprism.models.base import Model
from recprism.models.storage import TrainedModel


def fit_model(model: Model, split: SplitMatrices) -> TrainedModel:
    """Train on the training and validation sets together."""
    task = split.test_task
    model.folds_in = task.folds_in
    model.fit(task.training)
    return TrainedModel(model, split.users, split.items, task.histories)
