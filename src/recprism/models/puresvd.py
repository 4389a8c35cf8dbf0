"""PureSVD: a truncated SVD of the interaction matrix (Cremonesi et al. 2010)."""

from typing import Annotated

import numpy as np
from pydantic import PositiveInt
from scipy.sparse import csr_array

from recprism.models.base import Model
from recprism.models.decomposition import truncated_svd
from recprism.models.space import Range
from recprism.settings import Settings


class PureSVDSettings(Settings):
    latent_dim: Annotated[PositiveInt, Range(2, 20, step=1)]
    """The rank."""


class PureSVD(Model):
    """Scores are R·V·Vᵀ. The user code is a row of U = R·V / σ."""

    Settings = PureSVDSettings
    title = "PureSVD"
    usual = {"latent_dim": 50}  # Cremonesi et al.'s

    def fit(self, interactions: csr_array) -> None:
        items, sigma = truncated_svd(interactions, self.settings.latent_dim, self.seed)
        # Beyond the matrix's own rank, directions are rounding noise.
        real = sigma > 1e-5 * sigma[0]
        self.weights = {"items": np.ascontiguousarray(items[:, real]), "sigma": sigma[real]}

    def encode(self, histories: csr_array, users: np.ndarray | None) -> np.ndarray:
        return histories @ self.weights["items"] / self.weights["sigma"]

    def decode(self, encoded: np.ndarray) -> np.ndarray:
        return (encoded * self.weights["sigma"]) @ self.weights["items"].T
