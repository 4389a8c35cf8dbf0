"""PLRec: linear regression from NCE-weighted projections (Sedhain et al. 2016; Wu et al. 2019)."""

from typing import Annotated, Any

import numpy as np
from pydantic import PositiveFloat, PositiveInt
from scipy.sparse import csr_array

from recprism.models.base import Model
from recprism.models.costs import Cost, Size
from recprism.models.decomposition import decomposition_cost, nce_embeddings
from recprism.models.space import Choice, Range
from recprism.settings import Settings


class PLRecSettings(Settings):
    latent_dim: Annotated[PositiveInt, Choice((50, 100, 200))] = 200
    """The rank of the projection."""
    l2: Annotated[PositiveFloat, Range(1, 1e5, log=True)] = 1e4
    """The ridge penalty λ."""
    root: Annotated[PositiveFloat, Range(0.7, 1.3, step=0.1)] = 1.0
    """The power of an item's popularity in its NCE weight."""


class PLRec(Model):
    """With Z = R·V√σ, which is the user code, scores are Z·(ZᵀZ + λI)⁻¹ZᵀR."""

    Settings = PLRecSettings
    title = "PLRec"
    uses_gpu = False

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        return decomposition_cost(settings.latent_dim, size)

    def fit(self, interactions: csr_array) -> None:
        settings = self.settings
        embeddings = nce_embeddings(interactions, settings.latent_dim, settings.root, self.seed)
        self.narrow_to(embeddings.shape[1])
        codes = (interactions @ embeddings).astype(np.float64)
        gram = codes.T @ codes + settings.l2 * np.eye(embeddings.shape[1])
        output = np.linalg.solve(gram, (interactions.T @ codes).T)
        self.weights = {"embeddings": embeddings, "output": output.astype(np.float32)}

    def encode(self, histories: csr_array, users: np.ndarray | None) -> np.ndarray:
        return histories @ self.weights["embeddings"]

    def decode(self, encoded: np.ndarray) -> np.ndarray:
        return encoded @ self.weights["output"]

    def item_vectors(self) -> np.ndarray:
        return self.weights["output"].T
