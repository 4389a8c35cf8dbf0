"""MacridVAE: one Gaussian code for each concept that items are sorted into (Ma et al. 2019)."""

import math
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from scipy.sparse import csr_array

from recprism.models.base import Epochs, as_array
from recprism.models.costs import Cost, Size, float_megabytes, network_megabytes
from recprism.models.space import Probability, Range
from recprism.training.deferred import backend, likelihoods, sparse, torch
from recprism.training.trainer import GradientModel, GradientSettings

_ANNEAL_EPOCHS = 5


class MacridVAESettings(GradientSettings):
    epochs: Epochs = 50
    latent_dim: Annotated[PositiveInt, Range(2, 20, step=1)] = 7
    """The number of concepts."""
    l2: Annotated[NonNegativeFloat, Range(math.exp(-12), 1, log=True)] = 3e-5
    """Multiplies the sum of squares of the encoder's weights, the items and the prototypes."""
    keep_probability: Annotated[Probability, Range(0.05, 1, step=0.05)] = 0.5
    """The share of a user's items that dropout keeps, for each concept."""
    beta: Annotated[NonNegativeFloat, Range(0.05, 5, step=0.05)] = 2
    """The largest weight of the KL divergence, which rises by 1 every five epochs."""
    prior_std: Annotated[PositiveFloat, Range(0.025, 0.25, step=0.025)] = 0.075
    """The prior's standard deviation."""
    concept_dim: PositiveInt = 100
    """Coordinates of each concept."""
    temperature: Annotated[float, Field(ge=0.02)] = 0.1
    """Divides every cosine."""


class MacridVAE(GradientModel):
    """p(item) ∝ Σ_k c_ik · exp(cosine(z_k, item) / τ), with c_i the item's concept weights.

    The user code has one number per concept: the average of that concept's coordinates.
    """

    Settings = MacridVAESettings
    title = "MacridVAE"
    usual: ClassVar = {"average_weights": True, "learning_rate": 0.003, "batch_size": 256}

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        seconds = 0.09 * settings.latent_dim * size.relative_cells
        megabytes = network_megabytes(size, settings.concept_dim, settings.batch_size)
        least = float_megabytes((8 * settings.concept_dim + 2 * settings.latent_dim) * size.items)
        return Cost(seconds, megabytes, least)

    def first_weights(self, interactions: csr_array) -> dict[str, torch.Tensor]:
        n_items, width = interactions.shape[1], self.settings.concept_dim
        return {
            "input": self.glorot(n_items, width),
            "input_bias": self.zeros(width),
            "encoder": self.glorot(width, 2 * width),
            "encoder_bias": self.zeros(2 * width),
            "items": self.glorot(n_items, width),
            "prototypes": self.glorot(self.settings.latent_dim, width),
        }

    def epoch_cost(self) -> float:
        return (self.settings.latent_dim + 1) * self.settings.concept_dim

    def loss(self, batch: torch.Tensor) -> torch.Tensor:
        rows = self.rows_of(batch)
        items, log_concepts = self._catalogue(training=True)
        mean, log_precision = self._encoder(rows, log_concepts.exp(), training=True)
        deviation = self.settings.prior_std * (-log_precision / 2).exp()
        codes = self._with_concept(backend.unit(mean + self.normal(*mean.shape) * deviation))
        table = torch.cat([items, log_concepts.T], 1)
        error = likelihoods.reconstruction(
            likelihoods.multinomial_mixture, codes, table, rows, self.dtype
        )
        divergence = (log_precision + (-log_precision).exp() - 1).sum() / (2 * len(rows))
        batches = math.ceil(len(self.rows) / self.settings.batch_size)
        return error + min(self.settings.beta, self.steps / (_ANNEAL_EPOCHS * batches)) * divergence

    def represent(self, rows: sparse.Rows, users: torch.Tensor | None) -> torch.Tensor:
        items, log_concepts = self._catalogue(training=False)
        self._table = torch.cat([items, log_concepts.T], 1)  # `decode` needs it for every block
        return self._encoder(rows, log_concepts.exp(), training=False)[0].transpose(0, 1)

    def decode(self, encoded: torch.Tensor) -> torch.Tensor:
        first, *others = self._with_concept(encoded.transpose(0, 1))
        scores = backend.multiply(first, self._table.T).exp_()
        buffer = torch.empty_like(scores)
        for concept in others:
            scores += backend.multiply(concept, self._table.T, out=buffer).exp_()
        return scores

    def codes(self, encoded: torch.Tensor) -> torch.Tensor:
        return encoded.mean(2)

    def item_vectors(self) -> np.ndarray:
        return as_array(backend.unit(self.weights["items"]))

    def _catalogue(self, training: bool) -> tuple[torch.Tensor, torch.Tensor]:
        """Unit item vectors, and the log of their weights as concepts × items."""
        items = backend.unit(self.weights["items"])
        prototypes = backend.unit(self.weights["prototypes"]) / self.settings.temperature
        logits = backend.product(prototypes, items.T, torch.float32)
        if training:  # a Gumbel-softmax sample
            logits = logits - self.uniform(*logits.shape).clamp_(min=1e-20).log_().neg_().log_()
        return items, logits.log_softmax(0)

    def _encoder(
        self, rows: sparse.Rows, concepts: torch.Tensor, training: bool
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The unit mean and the log precision over the prior's, as concepts × users × width."""
        squares = sparse.weighted_sums(rows, concepts.new_ones(1, len(rows.items)), concepts.T**2)
        scales = squares[0].T.clamp(min=1e-12).rsqrt()
        values = concepts.gather(1, rows.items.expand(len(concepts), -1))
        if training:
            values = values * self.dropout(*values.shape)
        sums = sparse.weighted_sums(rows, values, self.weights["input"])
        hidden = torch.addcmul(self.weights["input_bias"], sums, scales[:, :, None]).tanh()
        dtype = self.dtype if training else torch.float32
        outputs = backend.product(hidden.flatten(0, 1), self.weights["encoder"], dtype)
        outputs = (outputs + self.weights["encoder_bias"]).unflatten(0, hidden.shape[:2])
        mean, log_precision = outputs.chunk(2, dim=2)
        return backend.unit(mean), log_precision

    def _with_concept(self, codes: torch.Tensor) -> torch.Tensor:
        """Append a one-hot, which picks up log c from the item table in the same product."""
        concepts, users, _ = codes.shape
        one_hot = torch.eye(concepts, device=self.torch_device)[:, None].expand(-1, users, -1)
        return torch.cat([codes / self.settings.temperature, one_hot], 2)
