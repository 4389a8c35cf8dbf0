"""One user's recommendations, traced back through AMA's facets to their history."""

from dataclasses import dataclass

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

    def behind(self, facet: int, most: int) -> list[tuple[int, float]]:
        """The items that a facet attends to most, with their attention."""
        order = np.argsort(-self.attention[facet], kind="stable")[:most]
        return [(int(self.history[at]), float(self.attention[facet, at])) for at in order]


def trace(model: AMA, history: csr_array, recommended: np.ndarray) -> Trace:
    """For a single row of history."""
    facets = model.winning_facets(model.encode(history, None), recommended[None])[0]
    return Trace(history.indices, model.attention(history), facets)
