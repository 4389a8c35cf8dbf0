"""Top-Popular: the same ranking for everybody."""

import numpy as np
from scipy.sparse import csr_array

from recprism.models.base import Model


class TopPopular(Model):
    """Scores an item by the number of users who have it."""

    title = "Top-Popular"
    uses_gpu = False
    has_codes = False

    def fit(self, interactions: csr_array) -> None:
        self.weights = {"popularity": interactions.sum(axis=0).astype(np.float32)}

    def encode(self, histories: csr_array, users: np.ndarray | None) -> np.ndarray:
        return np.empty((histories.shape[0], 0))

    def decode(self, encoded: np.ndarray) -> np.ndarray:
        return np.tile(self.weights["popularity"], (len(encoded), 1))
