"""ACF-BPR: attentive collaborative filtering over NCE item embeddings (Chen et al. 2017)."""

from typing import Annotated, Any

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from scipy.sparse import csr_array

from recprism.models.base import Epochs, as_array
from recprism.models.costs import Cost, Size, float_megabytes, network_megabytes
from recprism.models.decomposition import nce_embeddings
from recprism.models.space import Choice, Range
from recprism.training.deferred import backend, sparse, torch
from recprism.training.trainer import GradientModel, GradientSettings

_ATTENTION_WIDTH = 5
_FIRST_DEVIATION = 0.01


class ACFSettings(GradientSettings):
    epochs: Epochs = 50
    learning_rate: Annotated[PositiveFloat, Range(1e-3, 3e-2, log=True)] = 0.005
    batch_size: PositiveInt = 512
    latent_dim: Annotated[PositiveInt, Choice((50, 100, 200))] = 200
    """Width of all vectors."""
    l2: Annotated[NonNegativeFloat, Range(1e-5, 1e-2, log=True)] = 1e-4
    """Multiplies the sum of squared weights, beside the mean loss per user."""


class ACF(GradientModel):
    """The user code is their own vector plus the attention-weighted embeddings of their items.

    Each of a batch's interactions is ranked against one random item that the user lacks. A new
    user's own vector is zero.
    """

    Settings = ACFSettings
    title = "ACF-BPR"
    frozen = ("embeddings",)
    warm_up_epochs = 40

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        width = min(settings.latent_dim, size.users, size.items)
        least = float_megabytes(4 * width * (size.users + size.items))
        return Cost(0.2 * size.relative_cells, network_megabytes(size, width), least)

    def first_weights(self, interactions: csr_array) -> dict[str, torch.Tensor]:
        embeddings = nce_embeddings(interactions, self.settings.latent_dim, root=1, seed=self.seed)
        (n_users, n_items), width = interactions.shape, embeddings.shape[1]
        self.narrow_to(width)
        return {
            "embeddings": self.tensor(embeddings),
            "users": _FIRST_DEVIATION * self.normal(n_users, width),
            "items": _FIRST_DEVIATION * self.normal(n_items, width),
            "from_user": self.glorot(width, _ATTENTION_WIDTH),
            "from_item": self.glorot(width, _ATTENTION_WIDTH),
            "from_embedding": self.glorot(width, _ATTENTION_WIDTH),
            "attention_bias": self.zeros(_ATTENTION_WIDTH),
            "attention": self.glorot(1, _ATTENTION_WIDTH),
        }

    def loss(self, batch: torch.Tensor) -> torch.Tensor:
        rows = self.rows_of(batch)
        others = sparse.Rows(rows.offsets, self.random_items(len(rows.items)), rows.n_items)
        codes, items = self.represent(rows, batch), self.weights["items"]
        own, other = (sparse.entry_products(side, codes, items) for side in (rows, others))
        lacked = ~rows.holds(rows.owners, others.items)
        return (torch.nn.functional.softplus(other - own) * lacked).sum() / len(rows)

    def represent(self, rows: sparse.Rows, users: torch.Tensor | None) -> torch.Tensor:
        weights = self.weights
        if users is None:
            own = self.zeros(len(rows), self.settings.latent_dim)
        else:
            own = weights["users"].index_select(0, users)
        by_user = own @ weights["from_user"] + weights["attention_bias"]
        by_item = weights["items"] @ weights["from_item"]
        by_item = by_item + weights["embeddings"] @ weights["from_embedding"]
        # Entries run along the last axis, where gathering and its gradient are fastest.
        hidden = by_user.T.gather(1, rows.owners.expand(_ATTENTION_WIDTH, -1))
        hidden = hidden + by_item.T.gather(1, rows.items.expand(_ATTENTION_WIDTH, -1))
        attention = rows.softmax(weights["attention"] @ hidden.relu())
        return own + sparse.weighted_sums(rows, attention, weights["embeddings"])[0]

    def decode(self, encoded: torch.Tensor) -> torch.Tensor:
        return backend.multiply(encoded, self.weights["items"].T)

    def item_vectors(self) -> np.ndarray:
        return as_array(self.weights["items"])
