"""Ranking metrics of top-k lists against held-out items."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recprism.effectiveness.names import parse_metric
from recprism.effectiveness.ranking import NO_ITEM

_BLOCK = 256


def _ranks(hits: np.ndarray) -> np.ndarray:
    return np.arange(1, hits.shape[1] + 1)


def _ndcg(hits: np.ndarray, ideal_length: np.ndarray) -> np.ndarray:
    gains = 1 / np.log2(np.arange(2, max(hits.shape[1], ideal_length.max(initial=0)) + 2))
    return hits @ gains[: hits.shape[1]] / gains.cumsum()[ideal_length - 1]


def _precisions(hits: np.ndarray) -> np.ndarray:
    return hits.cumsum(axis=1) / _ranks(hits)


def _capped(hits: np.ndarray, relevant: np.ndarray) -> np.ndarray:
    return np.minimum(hits.shape[1], relevant)


# Each takes users × k hits and every user's number of held-out items, n.
_PER_USER: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "ndcg": lambda hits, n: _ndcg(hits, _capped(hits, n)),
    "ndcg_full": _ndcg,
    "recall": lambda hits, n: hits.sum(axis=1) / n,
    "capped_recall": lambda hits, n: hits.sum(axis=1) / _capped(hits, n),
    "precision": lambda hits, n: hits.mean(axis=1),
    "mrr": lambda hits, n: hits.any(axis=1) / (hits.argmax(axis=1) + 1),
    "map": lambda hits, n: (_precisions(hits) * hits).sum(axis=1) / n,
    "mean_precision": lambda hits, n: _precisions(hits).mean(axis=1),
    "r_precision": lambda hits, n: (hits & (_ranks(hits) <= n[:, None])).sum(axis=1) / n,
}


@dataclass(frozen=True)
class Effectiveness:
    means: dict[str, float]
    per_user: dict[str, np.ndarray]
    """One value for each of `users`. Coverage has none."""
    users: np.ndarray
    """The rows that have a held-out item."""

    def half_width(self, metric: str) -> float | None:
        """Of the normal 95% interval of the mean over users."""
        if metric not in self.per_user or len(self.users) < 2:
            return None
        return float(1.96 * self.per_user[metric].std(ddof=1) / np.sqrt(len(self.users)))


def longest_cutoff(metrics: list[str]) -> int:
    return max((parse_metric(metric)[1] for metric in metrics), default=1)


def evaluate(lists: np.ndarray, held_out: csr_array, metrics: list[str]) -> Effectiveness:
    """Means over the users who have a held-out item; if nobody has, only coverage."""
    relevant = np.diff(held_out.indptr)
    users = np.flatnonzero(relevant)
    hits = find_hits(lists, held_out)[users]
    means, per_user = {}, {}
    for metric in metrics:
        formula, k = parse_metric(metric)
        if formula == "coverage":
            shown = lists[:, :k]
            means[metric] = np.unique(shown[shown != NO_ITEM]).size / held_out.shape[1]
        elif len(users):
            per_user[metric] = _PER_USER[formula](hits[:, :k], relevant[users])
            means[metric] = float(per_user[metric].mean())
    return Effectiveness(means, per_user, users)


def find_hits(lists: np.ndarray, held_out: csr_array) -> np.ndarray:
    """Whether each listed item is held out for its user."""
    hits = np.empty(lists.shape, bool)
    # NO_ITEM falls on the previous row's spare last column, which stays False.
    width = held_out.shape[1] + 1
    marks = np.zeros(_BLOCK * width, bool)
    for start in range(0, len(lists), _BLOCK):
        offsets = held_out.indptr[start : start + _BLOCK + 1]
        origins = np.arange(len(offsets) - 1) * width
        marked = np.repeat(origins, np.diff(offsets)) + held_out.indices[offsets[0] : offsets[-1]]
        marks[marked] = True
        hits[start : start + _BLOCK] = marks[origins[:, None] + lists[start : start + _BLOCK]]
        marks[marked] = False
    return hits
