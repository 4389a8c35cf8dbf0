"""CML: collaborative metric learning (Hsieh et al. 2017)."""

from typing import Annotated, Any

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from scipy.sparse import csr_array

from recprism.models.base import Epochs, as_array
from recprism.models.costs import Cost, Size, float_megabytes, network_megabytes
from recprism.models.space import Choice, Range
from recprism.training.deferred import backend, sparse, torch
from recprism.training.trainer import GradientModel, GradientSettings


class CMLSettings(GradientSettings):
    epochs: Epochs = 50
    learning_rate: Annotated[PositiveFloat, Range(5e-4, 1e-2, log=True)] = 0.005
    batch_size: PositiveInt = 10_000
    """Interactions per step."""
    latent_dim: Annotated[PositiveInt, Choice((50, 100, 200))] = 100
    """Width of the user and item points."""
    covariance_weight: Annotated[NonNegativeFloat, Range(1e-3, 100, log=True)] = 0.01
    """Multiplies the squared covariances between dimensions, beside a batch's summed loss."""
    margin: PositiveFloat = 1
    """How much nearer, in squared distance, a user's item should be than another."""
    negatives: PositiveInt = 10
    """Random items drawn for each interaction."""


class CML(GradientModel):
    """Users and items are points in the unit ball, ranked by distance; a user's is the code.

    The loss is a hinge on the nearest random item that the user lacks, weighted by
    log(estimated rank + 1). A new user sits at the mean of their items.
    """

    Settings = CMLSettings
    title = "CML"

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        least = float_megabytes(4 * settings.latent_dim * (size.users + size.items))
        megabytes = network_megabytes(size, settings.latent_dim, settings.batch_size)
        return Cost(1.3 * size.relative_cells, megabytes, least)

    def first_weights(self, interactions: csr_array) -> dict[str, torch.Tensor]:
        width = self.settings.latent_dim
        users, items = (self.normal(count, width) / width**0.5 for count in interactions.shape)
        return {"users": _into_ball(users), "items": _into_ball(items)}

    def penalty(self, name: str) -> float:
        return 0.0

    def count_examples(self) -> int:
        return len(self.rows.items)

    def after_step(self) -> None:
        for points in self.weights.values():
            _into_ball(points.detach())

    def loss(self, batch: torch.Tensor) -> torch.Tensor:
        entries = batch.sort().values  # groups them by user
        users, liked = self.rows.owners[entries], self.rows.items[entries, None]
        others = self.random_items(len(entries), self.settings.negatives)
        with torch.no_grad():
            distances = self._distances(users, torch.cat([liked, others], 1))
            excess = distances[:, :1] - distances[:, 1:] + self.settings.margin
            excess.masked_fill_(self.rows.holds(users[:, None], others), 0)
            rank = (excess > 0).float().mean(1) * self.rows.n_items
            nearest = others.gather(1, excess.argmax(1, keepdim=True))
        to_liked, to_nearest = self._distances(users, torch.cat([liked, nearest], 1)).T
        hinge = (to_liked - to_nearest + self.settings.margin).relu()
        return (hinge * rank.log1p()).sum() + self.settings.covariance_weight * self._covariances()

    def represent(self, rows: sparse.Rows, users: torch.Tensor | None) -> torch.Tensor:
        if users is not None:
            return self.weights["users"][users]
        shares = 1 / rows.lengths[rows.owners]
        return sparse.weighted_sums(rows, shares[None], self.weights["items"])[0]

    def decode(self, encoded: torch.Tensor) -> torch.Tensor:
        items = self.weights["items"].detach()
        return backend.multiply(2 * encoded, items.T).sub_(items.norm(dim=1) ** 2)

    def item_vectors(self) -> np.ndarray:
        return as_array(self.weights["items"])

    def _distances(self, users: torch.Tensor, items: torch.Tensor) -> torch.Tensor:
        """Squared, from sorted users to their lists of items, less each user's squared length."""
        everyone = torch.arange(len(self.rows) + 1, device=self.torch_device)
        offsets = torch.searchsorted(users, everyone) * items.shape[1]
        pairs = sparse.Rows(offsets, items.flatten(), self.rows.n_items)
        points = self.weights["items"]
        products = sparse.entry_products(pairs, self.weights["users"], points)
        return ((points * points).sum(1).index_select(0, pairs.items) - 2 * products).view_as(items)

    def _covariances(self) -> torch.Tensor:
        sides = self.weights.values()
        count = sum(map(len, sides))
        mean = torch.stack([points.sum(0) for points in sides]).sum(0) / count
        moments = torch.stack([backend.gram(points, self.dtype) for points in sides]).sum(0) / count
        covariance = moments - mean.outer(mean)
        return (covariance**2).sum() - (covariance.diagonal() ** 2).sum()


def _into_ball(points: torch.Tensor) -> torch.Tensor:
    return points.div_(points.norm(dim=1, keepdim=True).clamp_(min=1))
