"""A run's lists and ranking metrics, in the user's own ids."""

from typing import Any

import numpy as np
import pyarrow as pa

from recprism.effectiveness.metrics import Effectiveness
from recprism.effectiveness.ranking import NO_ITEM
from recprism.interactions.matrices import Task


def list_table(lists: np.ndarray, users: list[str], items: list[str]) -> pa.Table:
    """One row per recommendation: user, rank, item."""
    rows, places = np.nonzero(lists != NO_ITEM)
    return pa.table(
        {
            "user": pa.DictionaryArray.from_arrays(rows.astype(np.int32), users),
            "rank": (places + 1).astype(np.int16),
            "item": pa.DictionaryArray.from_arrays(lists[rows, places], items),
        }
    )


def per_user_table(result: Effectiveness, users: list[str]) -> pa.Table:
    return pa.table({"user": pa.array(users).take(result.users), **result.per_user})


def summary(result: Effectiveness, metrics: list[str], task: Task) -> dict[str, Any]:
    widths = {metric: result.half_width(metric) for metric in metrics}
    return {
        "values": result.means,
        "missing": {
            name: "no user has a test item" for name in metrics if name not in result.means
        },
        "half_widths": {metric: width for metric, width in widths.items() if width is not None},
        "users": len(result.users),
        "users_left_out": task.targets.shape[0] - len(result.users),
        "users_without_history": int(np.count_nonzero(np.diff(task.targets.indptr)))
        - len(result.users),
    }
