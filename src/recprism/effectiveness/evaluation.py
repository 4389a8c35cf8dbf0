"""A trained model on a task: its lists, and how good they are."""

import numpy as np
from scipy.sparse import diags_array

from recprism.effectiveness.metrics import Effectiveness, evaluate, longest_cutoff
from recprism.effectiveness.ranking import NO_ITEM, top_items
from recprism.interactions.matrices import Task
from recprism.models.base import Model


def evaluate_model(
    model: Model, task: Task, metrics: list[str]
) -> tuple[np.ndarray, Effectiveness]:
    """Users × k items, and their metrics.

    A user with no history gets no list and counts in no mean. A personalised model has nothing
    to go by there, so such users would only reward the models that ignore the user.
    """
    has_history = np.diff(task.histories.indptr) > 0
    lists = top_items(model, task.histories, longest_cutoff(metrics))
    lists[~has_history] = NO_ITEM
    targets = task.targets
    if not has_history.all():
        targets = diags_array(has_history, dtype=np.float32) @ targets
    return lists, evaluate(lists, targets.tocsr(), metrics)
