"""EASE: item-to-item ridge regression in closed form (Steck 2019)."""

from typing import Annotated, Any

import numpy as np
from pydantic import PositiveFloat
from scipy.sparse import csr_array

from recprism.errors import InputError
from recprism.models.base import DivergedError, Model
from recprism.models.costs import Cost, Size, float_megabytes
from recprism.models.space import Range
from recprism.settings import Settings

_BLOCK = 512


class EASESettings(Settings):
    l2: Annotated[PositiveFloat, Range(10, 1e4, log=True)] = 200
    """The ridge penalty λ."""
    max_memory_gb: PositiveFloat = 4
    """A catalogue whose items × items matrix needs more is refused."""


class EASE(Model):
    """With P = (RᵀR + λI)⁻¹, scores are R·B for B_ij = −P_ij / P_jj and a zero diagonal."""

    Settings = EASESettings
    title = "EASE"
    uses_gpu = False
    has_codes = False

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        # `fit` refuses a catalogue that is too large, in its own words.
        seconds = 5 * size.relative_cells + size.items**3 / 1e10
        return Cost(seconds, 6 * float_megabytes(size.items**2))

    def fit(self, interactions: csr_array) -> None:
        from scipy.linalg import LinAlgError, inv

        n_items = interactions.shape[1]
        needed = 4 * n_items**2 / 1e9
        if needed > self.settings.max_memory_gb:
            raise InputError(
                f"EASE needs {needed:.3g} GB for {n_items:,} items, over its max_memory_gb of "
                f"{self.settings.max_memory_gb:g}. Raise that, or raise min_item_interactions."
            )
        by_item = interactions.T.tocsr()
        gram = np.empty((n_items, n_items), np.float32)
        for start in range(0, n_items, _BLOCK):
            block = slice(start, start + _BLOCK)
            (by_item[block] @ interactions).toarray(out=gram[block])
        gram[np.diag_indices(n_items)] += self.settings.l2
        try:
            # The transpose is the same matrix in the order that LAPACK can overwrite.
            inverse = inv(gram.T, overwrite_a=True, check_finite=False, assume_a="pos").T
        except LinAlgError as error:
            raise DivergedError("EASE's matrix is singular. Raise l2.") from error
        inverse /= -inverse.diagonal()
        np.fill_diagonal(inverse, 0)
        self.weights = {"similarity": np.ascontiguousarray(inverse)}

    def encode(self, histories: csr_array, users: np.ndarray | None) -> csr_array:
        return histories

    def decode(self, encoded: csr_array) -> np.ndarray:
        return encoded @ self.weights["similarity"]
