"""AutoRec++: AutoRec (Sedhain et al. 2015) with a ReLU layer and a cross-entropy loss."""

from typing import Annotated, Any, ClassVar

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from scipy.sparse import csr_array

from recprism.models.base import Epochs
from recprism.models.space import Choice, Range
from recprism.training.autoencoder import Autoencoder
from recprism.training.deferred import likelihoods, sparse, torch
from recprism.training.trainer import GradientSettings


class AutoRecSettings(GradientSettings):
    epochs: Epochs = 75
    learning_rate: Annotated[PositiveFloat, Range(1e-4, 3e-3, log=True)] = 1e-3
    batch_size: PositiveInt = 100
    latent_dim: Annotated[PositiveInt, Choice((50, 100, 200))] = 200
    """Width of the hidden layer."""
    l2: Annotated[NonNegativeFloat, Range(1e-3, 0.3, log=True)] = 0.01
    """Multiplies the sum of squared weights, beside the mean loss per user."""


class AutoRec(Autoencoder):
    """The user code is the hidden layer."""

    Settings: ClassVar[Any] = AutoRecSettings
    title = "AutoRec++"

    def first_weights(self, interactions: csr_array) -> dict[str, torch.Tensor]:
        width = self.settings.latent_dim
        return self.outer_weights(interactions.shape[1], width, width)

    def loss(self, batch: torch.Tensor) -> torch.Tensor:
        rows = self.rows_of(batch)
        hidden = self.encoder(rows, batch, training=True).relu()
        return self.output_loss(likelihoods.logistic, hidden, rows)

    def represent(self, rows: sparse.Rows, users: torch.Tensor | None) -> torch.Tensor:
        return self.encoder(rows, users, training=False).relu()

    def decode(self, encoded: torch.Tensor) -> torch.Tensor:
        return self.output_logits(encoded)

    def encoder(
        self, rows: sparse.Rows, users: torch.Tensor | None, training: bool
    ) -> torch.Tensor:
        """The hidden layer before its activation."""
        return self.first_layer(rows, self.zeros(len(rows.items)) + 1)
