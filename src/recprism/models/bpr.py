"""MF-BPR: matrix factorisation with a pairwise loss (Rendle et al. 2009), from `implicit`."""

import json
from typing import Annotated, Any

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from scipy.sparse import csr_array

from recprism.models.base import IterativeModel, IterativeSettings
from recprism.models.costs import Cost, Size, float_megabytes, network_megabytes
from recprism.models.implicit_library import calling_implicit, implicit_matrix
from recprism.models.space import Choice, Range


class BPRSettings(IterativeSettings):
    latent_dim: Annotated[PositiveInt, Choice((50, 100, 200))] = 100
    """Width of the user and item vectors."""
    learning_rate: Annotated[PositiveFloat, Range(0.01, 0.1, log=True)] = 0.1
    """The step size of stochastic gradient descent."""
    l2: Annotated[NonNegativeFloat, Range(1e-4, 0.03, log=True)] = 0.015
    """`implicit`'s regularisation."""


class BPR(IterativeModel):
    """Scores are user · item + the item's bias. The user code is the user's vector.

    `implicit` draws negatives by popularity, so its scores estimate log p(item | user) less
    log popularity. Adding that back gives the ranking of BPR as defined, with uniform negatives.

    A new user gets the mean vector of their items, at the length of an average user's.
    """

    Settings = BPRSettings
    title = "MF-BPR"
    uses_gpu = False

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        least = float_megabytes(settings.latent_dim * (size.users + size.items))
        seconds = (0.2 + settings.latent_dim / 400) * size.interactions / 1e6
        return Cost(seconds, network_megabytes(size, settings.latent_dim), least)

    def start(self, interactions: csr_array) -> None:
        from implicit.cpu.bpr import BayesianPersonalizedRanking

        self.interactions = implicit_matrix(interactions)
        self.log_popularity = np.log1p(interactions.sum(axis=0))
        self.generator = np.random.default_rng(self.seed)
        self.learner = BayesianPersonalizedRanking(
            factors=self.settings.latent_dim,
            learning_rate=self.settings.learning_rate,
            regularization=self.settings.l2,
            iterations=1,
            num_threads=1,  # several threads race, and no run could be repeated
            random_state=self.generator,
        )

    def run_epoch(self) -> None:
        with calling_implicit("Lower learning_rate."):
            self.learner.fit(self.interactions, show_progress=False)
        self._take_weights()

    def snapshot(self) -> dict[str, np.ndarray] | None:
        return {
            "users": self.learner.user_factors.copy(),
            "items": self.learner.item_factors.copy(),
            "generator": np.array(json.dumps(self.generator.bit_generator.state)),
        }

    def resume(self, arrays: dict[str, np.ndarray]) -> None:
        self.learner.user_factors = arrays["users"].copy()
        self.learner.item_factors = arrays["items"].copy()
        self.generator.bit_generator.state = json.loads(arrays["generator"].item())
        self._take_weights()

    def _take_weights(self) -> None:
        # The last column is the item's bias, met by a constant 1 on the user's side.
        items = self.learner.item_factors.copy()
        items[:, -1] += self.log_popularity
        self.weights = {"users": self.learner.user_factors[:, :-1], "items": items}

    def encode(self, histories: csr_array, users: np.ndarray | None) -> np.ndarray:
        if users is not None:
            return self.weights["users"][users]
        sums = histories @ self.weights["items"][:, :-1]
        length = np.linalg.norm(self.weights["users"], axis=1).mean()
        return length * sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-12)

    def decode(self, encoded: np.ndarray) -> np.ndarray:
        return np.pad(encoded, [(0, 0), (0, 1)], constant_values=1) @ self.weights["items"].T

    def item_vectors(self) -> np.ndarray:
        return self.weights["items"][:, :-1]
