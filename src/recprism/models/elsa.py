"""ELSA: a low-rank EASE whose item vectors have unit length (Vančura et al. 2022)."""

from typing import Annotated, Any

import numpy as np
from pydantic import PositiveFloat, PositiveInt
from scipy.sparse import csr_array

from recprism.models.base import Epochs, as_array
from recprism.models.costs import Cost, Size, float_megabytes, network_megabytes
from recprism.models.space import Choice, Range
from recprism.training.deferred import backend, sparse, torch
from recprism.training.trainer import GradientModel, GradientSettings


class ELSASettings(GradientSettings):
    epochs: Epochs = 20
    learning_rate: Annotated[PositiveFloat, Range(3e-3, 0.1, log=True)] = 0.02
    batch_size: Annotated[PositiveInt, Choice((256, 512, 1024))] = 512
    latent_dim: Annotated[PositiveInt, Choice((32, 64, 128, 256, 512))] = 128
    """Width of the item vectors and of the user code."""


class ELSA(GradientModel):
    """With unit rows in A, scores are x·A·Aᵀ − x, and the loss is their squared distance from x
    when both have unit length.

    The user code is x·A at unit length. Scores are the code times Aᵀ, which ranks the items
    outside the history as the paper's scores do.
    """

    Settings = ELSASettings
    title = "ELSA"

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        width, steps = settings.latent_dim, 1 + size.users / settings.batch_size
        seconds = width * (steps * size.items * (width + 200) / 2e10 + size.interactions / 2e9)
        least = float_megabytes(width * (4 * size.items + width))
        return Cost(seconds, network_megabytes(size, width), least)

    def epoch_cost(self) -> float:
        size = Size(len(self.rows), self.rows.n_items, len(self.rows.items))
        return self.cost(self.settings, size).seconds

    def first_weights(self, interactions: csr_array) -> dict[str, torch.Tensor]:
        return {"items": backend.unit(self.normal(interactions.shape[1], self.settings.latent_dim))}

    def penalty(self, name: str) -> float:
        return 0.0

    def after_step(self) -> None:
        items = self.weights["items"].detach()
        items.div_(items.norm(dim=1, keepdim=True))

    def loss(self, batch: torch.Tensor) -> torch.Tensor:
        # With z = x·A and s = z·Aᵀ − x, both s·x and s·s follow from z and the small AᵀA.
        rows, items = self.rows_of(batch), backend.unit(self.weights["items"])
        sums = self._sums(rows, items)
        squares = (sums * sums).sum(1)
        through_gram = backend.product(sums, backend.gram(items, self.dtype), torch.float32)
        score_squares = (through_gram * sums).sum(1) - 2 * squares + rows.lengths
        cosines = (squares - rows.lengths) * (score_squares * rows.lengths).clamp(min=1e-6).rsqrt()
        return 2 * ((rows.lengths > 0).sum() - cosines.sum()) / len(rows)

    def represent(self, rows: sparse.Rows, users: torch.Tensor | None) -> torch.Tensor:
        return backend.unit(self._sums(rows, self.weights["items"]))

    def decode(self, encoded: torch.Tensor) -> torch.Tensor:
        return backend.multiply(encoded, self.weights["items"].T)

    def item_vectors(self) -> np.ndarray:
        return as_array(self.weights["items"])

    def _sums(self, rows: sparse.Rows, items: torch.Tensor) -> torch.Tensor:
        return sparse.weighted_sums(rows, items.new_ones(1, len(rows.items)), items)[0]
