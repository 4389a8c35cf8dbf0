"""One user's recommendations, traced back through AMA's facets to their history."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from recprism.models.ama import AMA


@dataclass(frozen=True)
class Trace:
    history: np.ndarray
    """The user's items."""
    attention: np.ndarray
    """Facets × history; each row sums to 1."""
    facets: np.ndarray
    """The facet, from 0, that scored each recommendation."""

    def reasons(self, items: list[str], titles: list[str], most: int) -> list[list[dict[str, Any]]]:
        """For each recommendation, the items that its facet attends to most."""
        return [
            [
                {
                    "item": items[self.history[at]],
                    "title": titles[self.history[at]],
                    "attention": float(self.attention[facet, at]),
                }
                for at in np.argsort(-self.attention[facet], kind="stable")[:most]
            ]
            for facet in self.facets
        ]


def trace(model: AMA, history: csr_array, recommended: np.ndarray) -> Trace:
    """For a single row of history."""
    facets = model.winning_facets(model.encode(history, None), recommended[None])[0]
    return Trace(history.indices, model.attention(history), facets)
