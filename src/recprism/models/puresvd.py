"""PureSVD: a truncated SVD of the interaction matrix (Cremonesi et al. 2010)."""

from typing import Annotated, Any

import numpy as np
from pydantic import PositiveInt
from scipy.sparse import csr_array

from recprism.models.base import Model
from recprism.models.costs import Cost, Size
from recprism.models.decomposition import decomposition_cost, truncated_svd
from recprism.models.space import Range
from recprism.settings import Settings


class PureSVDSettings(Settings):
    latent_dim: Annotated[PositiveInt, Range(2, 20, step=1)] = 20
    """The rank."""


class PureSVD(Model):
    """Scores are R·V·Vᵀ. The user code is a row of U = R·V / σ."""

    Settings = PureSVDSettings
    title = "PureSVD"
    uses_gpu = False

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        return decomposition_cost(settings.latent_dim, size)

    def fit(self, interactions: csr_array) -> None:
        items, sigma = truncated_svd(interactions, self.settings.latent_dim, self.seed)
        self.narrow_to(len(sigma))
        self.weights = {"items": items, "sigma": sigma}

    def encode(self, histories: csr_array, users: np.ndarray | None) -> np.ndarray:
        return histories @ self.weights["items"] / self.weights["sigma"]

    def decode(self, encoded: np.ndarray) -> np.ndarray:
        return (encoded * self.weights["sigma"]) @ self.weights["items"].T

    def item_vectors(self) -> np.ndarray:
        return self.weights["items"] * self.weights["sigma"]
