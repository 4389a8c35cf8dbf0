"""AMA: an autoencoder with an attention head for each facet of a user's taste."""

import math
from typing import Annotated, Any

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from scipy.sparse import csr_array

from recprism.models.base import as_array
from recprism.models.costs import Cost, Size, float_megabytes, network_megabytes
from recprism.models.decomposition import nce_embeddings
from recprism.models.space import Choice, Probability, Range
from recprism.training.deferred import backend, likelihoods, sparse, torch
from recprism.training.trainer import GradientModel, GradientSettings

_FIRST_DEVIATION = 0.002
_FIRST_BIAS_DEVIATION = 0.1
_FIRST_QUERY_LENGTH = 0.3


class AMASettings(GradientSettings):
    learning_rate: Annotated[PositiveFloat, Range(3e-4, 1e-2, log=True)] = 1e-3
    batch_size: PositiveInt = 256
    latent_dim: Annotated[PositiveInt, Choice((20, 40, 100))] = 40
    """h: width of the item embeddings and of each facet."""
    facets: PositiveInt = 3
    """d: vectors per user."""
    key_dim: PositiveInt = 3
    """κ: width of keys and queries."""
    alpha: Annotated[NonNegativeFloat, Range(0.5, 20, log=True)] = 10
    """α: the error on a user's own items weighs 1 + α·log 2."""
    l2: Annotated[NonNegativeFloat, Range(1e-5, 1, log=True)] = 1e-3
    """λ: multiplies ½·mean(S²), beside the mean loss over users and items."""
    keep_probability: Annotated[Probability, Range(0.2, 0.9, step=0.1)] = 0.6
    """1 − ρ: the share of a user's items that corruption keeps, without rescaling."""


class AMA(GradientModel):
    """Equations 7–17 of the paper. An item's score is that of the facet which suits it best.

    The user code is the facets side by side.
    """

    Settings = AMASettings
    title = "AMA"
    frozen = ("embeddings",)

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        width = min(settings.latent_dim, size.users, size.items)
        seconds = 0.2 * size.relative_cells * max(1, settings.facets * width / 120)
        megabytes = network_megabytes(size, width, settings.batch_size)
        return Cost(seconds, megabytes, float_megabytes(5 * width * size.items))

    def first_weights(self, interactions: csr_array) -> dict[str, torch.Tensor]:
        embeddings = nce_embeddings(interactions, self.settings.latent_dim, root=1, seed=self.seed)
        width, facets, key_dim = embeddings.shape[1], self.settings.facets, self.settings.key_dim
        self.narrow_to(width)
        shapes = {
            "key_map": (width, key_dim),
            "value_map": (width, width),
            "queries": (facets, key_dim),
            "facet_bias": (facets, 1, width),
            "output": (interactions.shape[1], width),
        }
        weights = {name: _FIRST_DEVIATION * self.normal(*shape) for name, shape in shapes.items()}
        # Facets that start alike learn one attention, or one of them wins nearly every item. So
        # each gets a bias of its own, and a query along its own axis of the keys.
        weights["facet_bias"] *= _FIRST_BIAS_DEVIATION / _FIRST_DEVIATION
        axes = np.resize(np.vstack([np.eye(key_dim), -np.eye(key_dim)]), (facets, key_dim))
        weights["queries"] += _FIRST_QUERY_LENGTH * self.tensor(axes)
        standardised = (embeddings - embeddings.mean()) / (embeddings.std() or 1)
        return {"embeddings": self.tensor(standardised), **weights}

    def penalty(self, name: str) -> float:
        # The loss is summed over items, so the paper's penalty is scaled by their number too.
        return self.settings.l2 / (2 * self.settings.latent_dim) if name == "output" else 0.0

    def loss(self, batch: torch.Tensor) -> torch.Tensor:
        rows = self.rows_of(batch)
        kept = self.uniform(len(rows.items)) < self.settings.keep_probability
        # Leaving entries out saves a CPU their work, but a GPU's host would wait for the count.
        is_gpu = backend.is_gpu(self.torch_device)
        facets = self._facets(rows, kept) if is_gpu else self._facets(rows.keep(kept))
        error = likelihoods.maxout_squared_error(1 + self.settings.alpha * math.log(2))
        return likelihoods.reconstruction(error, facets, self.weights["output"], rows, self.dtype)

    def represent(self, rows: sparse.Rows, users: torch.Tensor | None) -> torch.Tensor:
        return self._facets(rows).transpose(0, 1)

    def decode(self, encoded: torch.Tensor) -> torch.Tensor:
        scores = backend.multiply(encoded.flatten(0, 1), self.weights["output"].T)
        return scores.unflatten(0, encoded.shape[:2]).amax(1)

    def item_vectors(self) -> np.ndarray:
        return as_array(self.weights["output"])

    def item_affinities(self) -> np.ndarray:
        """Query · key / √κ as facets × items: how strongly each facet attends to each item."""
        return as_array(self._affinities())

    def attention(self, histories: csr_array) -> np.ndarray:
        """Equation 8 as facets × the entries of `histories`."""
        with backend.repeatable(self.torch_device):
            return as_array(self._attention(sparse.Rows.from_matrix(histories, self.torch_device)))

    def winning_facets(self, encoded: torch.Tensor, items: np.ndarray) -> np.ndarray:
        """The facet that gives its score to each of users × k items."""
        vectors = as_array(self.weights["output"])[items]
        return (vectors @ as_array(encoded).swapaxes(1, 2)).argmax(axis=2)

    def _affinities(self) -> torch.Tensor:
        queries = self.weights["queries"] / math.sqrt(self.settings.key_dim)
        return queries @ self.weights["key_map"].T @ self.weights["embeddings"].T

    def _attention(self, rows: sparse.Rows, kept: torch.Tensor | None = None) -> torch.Tensor:
        logits = self._affinities().gather(1, rows.items.expand(self.settings.facets, -1))
        return rows.softmax(logits if kept is None else logits.where(kept, -math.inf))

    def _facets(self, rows: sparse.Rows, kept: torch.Tensor | None = None) -> torch.Tensor:
        """Facets × users × width; just the bias for a user with no item."""
        attention = self._attention(rows, kept)
        attended = sparse.weighted_sums(rows, attention, self.weights["embeddings"])
        return attended @ self.weights["value_map"].T + self.weights["facet_bias"]
