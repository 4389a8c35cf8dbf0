"""A sample of users, encoded once, whose lists are made again under each push."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from recprism.dimensions.coded_model import CodedModel
from recprism.effectiveness.metrics import find_hits
from recprism.effectiveness.ranking import NO_ITEM, rank_encoded
from recprism.interactions.matrices import Task
from recprism.models.base import as_array
from recprism.models.inference import encoded_chunks

TOP = 10
DEPTH = 500
"""Of a user's own ranking. An item below it counts as a miss."""
_DISCOUNTS = 1 / np.log2(np.arange(2, TOP + 2))
_USERS_FOR_RATES = 3000
_RANK_BANDS = 12


class Panel:
    def __init__(self, coded: CodedModel, histories: csr_array, rows: np.ndarray) -> None:
        self.coded, self.rows, self.histories = coded, rows, histories[rows]
        self.chunks = list(encoded_chunks(coded.trained.model, self.histories, rows))
        self.decode = coded.trained.model.decode

    def ranked(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Without a push: the best items and their scores."""
        return rank_encoded(self.decode, self.chunks, self.histories, k)

    def pushed(self, offset: np.ndarray) -> np.ndarray:
        """The top 10, with an offset added to every user's state."""
        chunks = [(rows, self.coded.moved(encoded, offset)) for rows, encoded in self.chunks]
        return rank_encoded(self.decode, chunks, self.histories, TOP)[0]

    def with_bonus(self, bonus: np.ndarray) -> np.ndarray:
        """The top 10, with a bonus added straight to the items' scores."""

        def decode(encoded: Any) -> np.ndarray:
            return as_array(self.decode(encoded)) + bonus

        return rank_encoded(decode, self.chunks, self.histories, TOP)[0]


def shares_of(lists: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Each group's share of the listed items. `members` is items × groups."""
    shown = np.bincount(lists[lists != NO_ITEM], minlength=len(members))
    return shown @ members / max(shown.sum(), 1)


def hit_rates(coded: CodedModel, validation: Task, rng: np.random.Generator) -> np.ndarray:
    """How often the item at each rank is a validation item, averaged over bands of ranks."""
    has_both = (np.diff(validation.histories.indptr) > 0) & (np.diff(validation.targets.indptr) > 0)
    rows = np.sort(rng.permutation(np.flatnonzero(has_both))[:_USERS_FOR_RATES])
    lists, _ = Panel(coded, validation.histories, rows).ranked(DEPTH)
    hits = find_hits(lists, validation.targets[rows]).sum(axis=0) / max(len(rows), 1)
    bands = (np.log(np.arange(1, DEPTH + 1)) / np.log(DEPTH + 1) * _RANK_BANDS).astype(int)
    return (np.bincount(bands, hits) / np.bincount(bands).clip(1))[bands]


class ExpectedGain:
    """The DCG@10 to expect of a list, if each item is a hit as often as its unpushed rank is.

    The validation set's own NDCG is noisy, and falls too slowly under a push: the final model was
    trained on those items, and holds on to them.
    """

    def __init__(self, unpushed: np.ndarray, rates: np.ndarray) -> None:
        self._origins = np.arange(len(unpushed))[:, None] << 32
        cells = (self._origins + unpushed).ravel()
        order = np.argsort(cells)
        self._cells = cells[order]
        self._rates = np.where(unpushed == NO_ITEM, 0, rates).ravel()[order]
        self._at_first = self._gain(unpushed[:, :TOP])

    def kept_by(self, lists: np.ndarray) -> float:
        return self._gain(lists) / self._at_first

    def _gain(self, lists: np.ndarray) -> float:
        cells = self._origins + lists
        places = np.searchsorted(self._cells, cells).clip(max=len(self._cells) - 1)
        return float(np.sum((self._rates[places] * (self._cells[places] == cells)) @ _DISCOUNTS))
