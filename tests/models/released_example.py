"""The plug-in that the manual of release 0.2.0 showed. It must keep working as it is."""

from typing import Annotated

import numpy as np
from sklearn.decomposition import NMF

from recprism.models.base import Model
from recprism.models.space import Range
from recprism.settings import Settings


class TopicSettings(Settings):
    latent_dim: Annotated[int, Range(2, 12, step=1)]  # a range: tuned
    iterations: int = 100  # a default: fixed


class Topics(Model):
    Settings = TopicSettings

    def fit(self, interactions):
        rank, iterations = self.settings.latent_dim, self.settings.iterations
        nmf = NMF(rank, max_iter=iterations, random_state=self.seed).fit(interactions)
        self.weights = {"topics": nmf.components_, "projection": np.linalg.pinv(nmf.components_)}

    def encode(self, histories, users):
        return histories @ self.weights["projection"]

    def decode(self, encoded):
        return encoded @ self.weights["topics"]
