"""RecVAE: a VAE whose prior includes its own last posterior (Shenbin et al. 2020)."""

import math
from typing import Annotated, Any

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from scipy.sparse import csr_array

from recprism.models.base import Epochs
from recprism.models.costs import Cost, Size, float_megabytes, network_megabytes
from recprism.models.space import Choice, Probability, Range
from recprism.training.autoencoder import Autoencoder
from recprism.training.deferred import backend, likelihoods, sparse, torch
from recprism.training.trainer import GradientSettings

_LAYERS = 5
_ENCODER_PASSES = 3
_NORM_EPSILON = 0.1
# Of the prior's parts: the standard normal, the last posterior and a wide normal.
_PRIOR_SHARES = 3 / 20, 3 / 4, 1 / 10
_WIDE_LOG_VARIANCE = 10
_USERS_AT_ONCE = 2048


class RecVAESettings(GradientSettings):
    epochs: Epochs = 30
    learning_rate: Annotated[PositiveFloat, Range(1e-4, 5e-3, log=True)] = 5e-4
    batch_size: Annotated[PositiveInt, Choice((128, 256, 512))] = 256
    latent_dim: Annotated[PositiveInt, Choice((50, 100, 200))] = 200
    """Width of the user code."""
    hidden_dim: PositiveInt = 600
    """Width of the encoder's five layers."""
    gamma: Annotated[NonNegativeFloat, Range(1e-3, 0.05, log=True)] = 0.005
    """A user's KL divergence is weighted by gamma times their number of items."""
    keep_probability: Probability = 0.5
    """The share of a user's items that dropout keeps."""


class RecVAE(Autoencoder):
    """A densely connected encoder and a linear decoder. The user code is the posterior mean.

    An epoch trains the encoder for three passes, makes its posteriors the new prior, and then
    trains the decoder for one pass without dropout.
    """

    Settings = RecVAESettings
    title = "RecVAE"

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        width = settings.hidden_dim + settings.latent_dim
        megabytes = network_megabytes(size, width, settings.batch_size)
        least = float_megabytes(4 * (width * size.items + _LAYERS * settings.hidden_dim**2))
        return Cost(width * (size.relative_cells + size.users / Size.users) / 400, megabytes, least)

    def first_weights(self, interactions: csr_array) -> dict[str, torch.Tensor]:
        hidden, width = self.settings.hidden_dim, self.settings.latent_dim
        weights = self.outer_weights(interactions.shape[1], hidden, width)
        for layer in range(_LAYERS):
            weights[f"norm{layer}"] = self.zeros(hidden) + 1
            weights[f"norm{layer}_bias"] = self.zeros(hidden)
        return weights | self.stack_weights("encoder", [hidden] * _LAYERS + [2 * width])

    def penalty(self, name: str) -> float:
        return 0.0

    def start(self, interactions: csr_array) -> None:
        super().start(interactions)
        self._renew_prior()

    def _changing(self) -> dict[str, torch.Tensor]:
        return super()._changing() | {"last_posteriors": self.last_posteriors}

    def run_epoch(self) -> None:
        self._let_decoder_learn(False)
        for _ in range(_ENCODER_PASSES):
            self.run_pass(self.loss)
        self._renew_prior()
        self._let_decoder_learn(True)
        self.run_pass(self.decoder_loss)

    def loss(self, batch: torch.Tensor) -> torch.Tensor:
        rows = self.rows_of(batch)
        mean, log_variance = self._posterior(rows, training=True).chunk(2, dim=1)
        noise = self.normal(*mean.shape)
        codes = mean + noise * (log_variance / 2).exp()
        # Both log densities leave out the same constant.
        log_ratios = -(log_variance + noise**2) / 2 - self._log_prior(codes, batch)
        divergence = (log_ratios.sum(1) * rows.lengths).mean()
        error = self.output_loss(likelihoods.multinomial, codes, rows)
        return error + self.settings.gamma * divergence

    def decoder_loss(self, batch: torch.Tensor) -> torch.Tensor:
        """All of the loss that the decoder can change. The encoder has just given its codes."""
        mean, log_variance = self.last_posteriors[batch].chunk(2, dim=1)
        codes = mean + self.normal(*mean.shape) * (log_variance / 2).exp()
        return self.output_loss(likelihoods.multinomial, codes, self.rows_of(batch))

    def represent(self, rows: sparse.Rows, users: torch.Tensor | None) -> torch.Tensor:
        return self._posterior(rows, training=False)[:, : self.settings.latent_dim]

    def decode(self, encoded: torch.Tensor) -> torch.Tensor:
        return self.output_logits(encoded)

    def _posterior(self, rows: sparse.Rows, training: bool) -> torch.Tensor:
        """Each user's means, and then their log variances."""
        hidden = earlier = self._activated(self.normalised_first_layer(rows, training), 0)
        for layer in range(1, _LAYERS):
            inputs = self.layer(f"encoder{layer - 1}", hidden, training) + earlier
            hidden = self._activated(inputs, layer)
            earlier = earlier + hidden
        return self.layer(f"encoder{_LAYERS - 1}", hidden, training)

    def _activated(self, inputs: torch.Tensor, layer: int) -> torch.Tensor:
        scale, bias = self.weights[f"norm{layer}"], self.weights[f"norm{layer}_bias"]
        swish = torch.nn.functional.silu(inputs)
        return torch.nn.functional.layer_norm(swish, scale.shape, scale, bias, _NORM_EPSILON)

    def _log_prior(self, codes: torch.Tensor, batch: torch.Tensor) -> torch.Tensor:
        """Of each coordinate apart, as in the authors' code."""
        mean, log_variance = self.last_posteriors[batch].chunk(2, dim=1)
        deviances = (
            codes**2,
            log_variance + (codes - mean) ** 2 * (-log_variance).exp(),
            _WIDE_LOG_VARIANCE + codes**2 * math.exp(-_WIDE_LOG_VARIANCE),
        )
        parts = zip(_PRIOR_SHARES, deviances, strict=True)
        return torch.stack([math.log(share) - part / 2 for share, part in parts]).logsumexp(0)

    def _renew_prior(self) -> None:
        """Keeping every user's posterior spares each step a pass through the old encoder."""
        count = len(self.rows)
        parts = np.split(np.arange(count), range(_USERS_AT_ONCE, count, _USERS_AT_ONCE))
        blocks = (self.rows.take(backend.upload(part, self.torch_device), part) for part in parts)
        with torch.no_grad():
            self.last_posteriors = torch.cat([self._posterior(rows, False) for rows in blocks])

    def _let_decoder_learn(self, learns: bool) -> None:
        for name in ("output", "output_bias"):
            self.weights[name].requires_grad_(learns)
