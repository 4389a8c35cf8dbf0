"""iALS: weighted matrix factorisation by alternating least squares (Hu et al. 2008)."""

from typing import Annotated, Any

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from scipy.sparse import csr_array

from recprism.models.base import Epochs, IterativeModel, IterativeSettings
from recprism.models.costs import Cost, Size, float_megabytes, network_megabytes
from recprism.models.implicit_library import calling_implicit, implicit_matrix
from recprism.models.space import Choice, Range


class IALSSettings(IterativeSettings):
    epochs: Epochs = 15
    latent_dim: Annotated[PositiveInt, Choice((32, 64, 128, 256))] = 128
    """Width of the user and item vectors."""
    alpha: Annotated[NonNegativeFloat, Range(0.1, 100, log=True)] = 10
    """The error on a user's own items weighs 1 + alpha, and that on the others 1."""
    l2: Annotated[PositiveFloat, Range(0.1, 1000, log=True)] = 30
    """Multiplies the sum of squares of all vectors, beside the summed error."""


class IALS(IterativeModel):
    """Scores are user · item, and the user code is the user's vector. `implicit` does the work.

    A new user gets the vector that minimises the same loss for their history.
    """

    Settings = IALSSettings
    title = "iALS"
    uses_gpu = False

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        width, vectors = settings.latent_dim, size.users + size.items
        seconds = width * (size.interactions / 1e8 + vectors * width / 1e9)
        least = float_megabytes(width * (vectors + width))
        return Cost(seconds, network_megabytes(size, width), least)

    def epoch_cost(self) -> float:
        return self.settings.latent_dim

    def start(self, interactions: csr_array) -> None:
        self.interactions = implicit_matrix(interactions)
        self.learner = self._new_learner()

    def run_epoch(self) -> None:
        with calling_implicit("Raise l2."):
            self.learner.fit(self.interactions, show_progress=False)
        self.weights = {"users": self.learner.user_factors, "items": self.learner.item_factors}

    def snapshot(self) -> dict[str, np.ndarray] | None:
        return {name: vectors.copy() for name, vectors in self.weights.items()}

    def resume(self, arrays: dict[str, np.ndarray]) -> None:
        self.weights = {name: arrays[name].copy() for name in ("users", "items")}
        self.learner.user_factors, self.learner.item_factors = self.weights.values()

    def encode(self, histories: csr_array, users: np.ndarray | None) -> np.ndarray:
        if users is not None:
            return self.weights["users"][users]
        solver = self._new_learner()
        solver.item_factors = self.weights["items"]
        with calling_implicit("Raise l2."):
            rows = np.arange(histories.shape[0])
            return solver.recalculate_user(rows, implicit_matrix(histories))

    def decode(self, encoded: np.ndarray) -> np.ndarray:
        return encoded @ self.weights["items"].T

    def item_vectors(self) -> np.ndarray:
        return self.weights["items"]

    def _new_learner(self) -> Any:
        from implicit.cpu.als import AlternatingLeastSquares

        # Each vector is solved for by one thread alone, so any number of them gives these digits.
        with calling_implicit("Raise l2."):
            return AlternatingLeastSquares(
                factors=self.settings.latent_dim,
                regularization=self.settings.l2,
                alpha=1 + self.settings.alpha,
                iterations=1,
                random_state=np.random.default_rng(self.seed),
            )
