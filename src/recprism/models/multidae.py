"""MultiDAE: a denoising autoencoder with a multinomial likelihood (Liang et al. 2018)."""

import math
from typing import Annotated, Any, ClassVar

from pydantic import Field, NonNegativeFloat, PositiveInt
from scipy.sparse import csr_array

from recprism.models.costs import Cost, Size, float_megabytes, network_megabytes
from recprism.models.space import Probability, Range
from recprism.training.autoencoder import Autoencoder
from recprism.training.deferred import likelihoods, sparse, torch
from recprism.training.trainer import GradientSettings

HiddenLayers = Annotated[int, Field(ge=0, le=6)]
# The cheapest trial that is still good: with averaged weights, a high rate costs little accuracy.
QUICK_START: dict[str, Any] = {
    "average_weights": True,
    "learning_rate": 0.01,
    "batch_size": 256,
    "hidden_layers": 0,
}


class MultiDAESettings(GradientSettings):
    latent_dim: Annotated[PositiveInt, Range(2, 20, step=1)] = 20
    """Width of the user code."""
    hidden_layers: Annotated[HiddenLayers, Range(0, 4, step=1)] = 1
    """Layers of 128, 256, … units on each side of the code."""
    l2: Annotated[NonNegativeFloat, Range(math.exp(-10), 1, log=True)] = 3e-4
    """Multiplies the sum of squared weights, beside the mean loss per user."""
    keep_probability: Probability = 0.5
    """The share of a user's items that dropout keeps."""


class MultiDAE(Autoencoder):
    """Reconstructs a user's row from its L2-normalised, dropped-out copy.

    Tanh follows every layer but the last. The user code is the bottleneck.
    """

    Settings: ClassVar[Any] = MultiDAESettings
    title = "MultiDAE"
    usual = QUICK_START
    outputs_per_dimension: ClassVar[int] = 1

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        layers, latent_dim = settings.hidden_layers, settings.latent_dim
        outer = 64 * 2**layers if layers else latent_dim
        seconds = 0.07 * 2.1**layers * size.relative_cells * max(1, latent_dim / 64)
        megabytes = network_megabytes(size, max(outer, latent_dim), settings.batch_size)
        return Cost(seconds, megabytes, float_megabytes(8 * outer * size.items))

    def first_weights(self, interactions: csr_array) -> dict[str, torch.Tensor]:
        hidden = [128 * 2**layer for layer in range(self.settings.hidden_layers)]
        encoder = [*reversed(hidden), self.outputs_per_dimension * self.settings.latent_dim]
        decoder = [self.settings.latent_dim, *hidden]
        return (
            self.outer_weights(interactions.shape[1], encoder[0], decoder[-1])
            | self.stack_weights("encoder", encoder)
            | self.stack_weights("decoder", decoder)
        )

    def loss(self, batch: torch.Tensor) -> torch.Tensor:
        rows = self.rows_of(batch)
        return self.decoder_loss(self.encoder(rows, training=True).tanh(), rows)

    def represent(self, rows: sparse.Rows, users: torch.Tensor | None) -> torch.Tensor:
        return self.encoder(rows, training=False).tanh()

    def decode(self, encoded: torch.Tensor) -> torch.Tensor:
        with torch.no_grad():
            return self.output_logits(self.decoder(encoded, training=False))

    def encoder(self, rows: sparse.Rows, training: bool) -> torch.Tensor:
        """The bottleneck before any activation."""
        hidden = self.normalised_first_layer(rows, training)
        for layer in range(self.settings.hidden_layers):
            hidden = self.layer(f"encoder{layer}", hidden.tanh(), training)
        return hidden

    def decoder(self, hidden: torch.Tensor, training: bool) -> torch.Tensor:
        for layer in range(self.settings.hidden_layers):
            hidden = self.layer(f"decoder{layer}", hidden, training).tanh()
        return hidden

    def decoder_loss(self, codes: torch.Tensor, rows: sparse.Rows) -> torch.Tensor:
        return self.output_loss(likelihoods.multinomial, self.decoder(codes, training=True), rows)
