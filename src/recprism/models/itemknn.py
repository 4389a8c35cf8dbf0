"""ItemKNN: each item votes for the items most like it (Deshpande and Karypis 2004)."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
from pydantic import NonNegativeFloat, PositiveInt
from scipy.sparse import csr_array

from recprism.models.base import Model
from recprism.models.costs import Cost, Size, float_megabytes
from recprism.models.space import Range
from recprism.settings import Settings

_BLOCK_PAIRS = 2**22


class ItemKNNSettings(Settings):
    neighbours: Annotated[PositiveInt, Range(10, 1000, log=True, step=1)] = 200
    """How many of the most similar items each item keeps."""
    shrink: Annotated[NonNegativeFloat, Range(0.1, 1000, log=True)] = 10
    """Is added to the cosine's denominator, which distrusts pairs of rare items."""


class ItemKNN(Model):
    """Items with n_i and n_j users, c of them shared, have similarity c / (√(n_i·n_j) + shrink).

    An item's score is its summed similarity to the history's items that have it as a neighbour.
    """

    Settings = ItemKNNSettings
    title = "ItemKNN"
    has_codes = False
    uses_gpu = False

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        kept = size.items * min(settings.neighbours, size.items)
        return Cost(size.interactions**2 / size.users / 2e7, 200 + float_megabytes(10 * kept))

    def fit(self, interactions: csr_array) -> None:
        items, similarities = zip(*self._neighbourhoods(interactions), strict=True)
        offsets = np.cumsum([0, *map(len, items)])
        parts = np.concatenate(similarities), np.concatenate(items), offsets
        self.weights = {"similarity": csr_array(parts, shape=(len(items),) * 2).sorted_indices()}

    def encode(self, histories: csr_array, users: np.ndarray | None) -> csr_array:
        return histories

    def decode(self, encoded: csr_array) -> np.ndarray:
        return (encoded @ self.weights["similarity"]).toarray()

    def _neighbourhoods(self, interactions: csr_array) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each item in turn, its neighbours and their similarities."""
        by_item, most = interactions.T.tocsr(), self.settings.neighbours
        lengths = np.sqrt(np.diff(by_item.indptr), dtype=np.float32)
        block = max(256, _BLOCK_PAIRS // len(lengths))
        for start in range(0, len(lengths), block):
            shared = by_item[start : start + block] @ interactions
            for item, (first, last) in enumerate(pairwise(shared.indptr), start):
                others, counts = shared.indices[first:last], shared.data[first:last]
                similarities = counts / (lengths[item] * lengths[others] + self.settings.shrink)
                kept = np.flatnonzero(others != item)
                if len(kept) > most:
                    kept = kept[np.argpartition(similarities[kept], -most)[-most:]]
                yield others[kept], similarities[kept]
