"""The layers of an autoencoder from a user's sparse row to a logit for every item."""

from itertools import pairwise
from typing import Any

import numpy as np

from recprism.models.base import as_array
from recprism.models.costs import Cost, Size, float_megabytes, network_megabytes
from recprism.training.deferred import backend, likelihoods, sparse, torch
from recprism.training.trainer import GradientModel


class Autoencoder(GradientModel):
    """Keeps `input`, `output` (both items × width) and named stacks of layers between them."""

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        width = settings.latent_dim
        megabytes = network_megabytes(size, width, settings.batch_size)
        return Cost(0.2 * size.relative_cells, megabytes, float_megabytes(8 * width * size.items))

    def epoch_cost(self) -> float:
        # The likelihood and the sparse input cost about as much as 200 weights per item.
        return self.count_parameters() + 200 * self.rows.n_items

    def item_vectors(self) -> np.ndarray:
        return as_array(self.weights["output"])

    def outer_weights(self, n_items: int, first: int, last: int) -> dict[str, torch.Tensor]:
        return {
            "input": self.glorot(n_items, first),
            "input_bias": self.zeros(first),
            "output": self.glorot(n_items, last),
            "output_bias": self.zeros(n_items, 1),
        }

    def stack_weights(self, stack: str, widths: list[int]) -> dict[str, torch.Tensor]:
        weights = {}
        for layer, (inputs, outputs) in enumerate(pairwise(widths)):
            weights[f"{stack}{layer}"] = self.glorot(inputs, outputs)
            weights[f"{stack}{layer}_bias"] = self.zeros(outputs)
        return weights

    def first_layer(self, rows: sparse.Rows, values: torch.Tensor) -> torch.Tensor:
        """Before its activation, for rows whose entries have these values."""
        sums = sparse.weighted_sums(rows, values[None], self.weights["input"])[0]
        return sums + self.weights["input_bias"]

    def normalised_first_layer(self, rows: sparse.Rows, training: bool) -> torch.Tensor:
        """The same for rows of unit length, with dropout in training."""
        values = rows.lengths.rsqrt().index_select(0, rows.owners)
        if training:
            values *= self.dropout(len(values))
        return self.first_layer(rows, values)

    def layer(self, name: str, inputs: torch.Tensor, training: bool) -> torch.Tensor:
        dtype = self.dtype if training else torch.float32
        return backend.product(inputs, self.weights[name], dtype) + self.weights[f"{name}_bias"]

    def output_loss(
        self, likelihood: likelihoods.Likelihood, hidden: torch.Tensor, rows: sparse.Rows
    ) -> torch.Tensor:
        # A column of ones carries the bias through the same product.
        users = torch.cat([hidden, hidden.new_ones(len(hidden), 1)], 1)
        items = torch.cat([self.weights["output"], self.weights["output_bias"]], 1)
        return likelihoods.reconstruction(likelihood, users[None], items, rows, self.dtype)

    def output_logits(self, hidden: torch.Tensor) -> torch.Tensor:
        logits = backend.multiply(hidden, self.weights["output"].T)
        return logits.add_(self.weights["output_bias"].detach().T)
