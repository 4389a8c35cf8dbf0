"""MultiVAE: MultiDAE with a Gaussian bottleneck (Liang et al. 2018)."""

from typing import Annotated, Any, ClassVar

from pydantic import NonNegativeFloat, NonNegativeInt

from recprism.models.multidae import QUICK_START, MultiDAE, MultiDAESettings
from recprism.models.space import Range
from recprism.training.deferred import sparse, torch


class MultiVAESettings(MultiDAESettings):
    beta: Annotated[NonNegativeFloat, Range(0.01, 1, step=0.01)] = 0.2
    """The weight of the KL divergence."""
    anneal_steps: NonNegativeInt = 0
    """If above 0, the KL weight is min(beta, step / anneal_steps), as in the papers."""


class MultiVAE(MultiDAE):
    """The user code is the posterior mean."""

    Settings: ClassVar[Any] = MultiVAESettings
    title = "MultiVAE"
    usual = QUICK_START
    outputs_per_dimension = 2

    def loss(self, batch: torch.Tensor) -> torch.Tensor:
        rows = self.rows_of(batch)
        mean, log_variance = self.encoder(rows, training=True).chunk(2, dim=1)
        codes = mean + self.normal(*mean.shape) * (log_variance / 2).exp()
        divergence = (mean**2 + log_variance.exp() - log_variance - 1).sum() / (2 * len(rows))
        return self.decoder_loss(codes, rows) + self.divergence_weight() * divergence

    def represent(self, rows: sparse.Rows, users: torch.Tensor | None) -> torch.Tensor:
        return self.encoder(rows, training=False)[:, : self.settings.latent_dim]

    def divergence_weight(self) -> float:
        beta, anneal_steps = self.settings.beta, self.settings.anneal_steps
        return min(beta, self.steps / anneal_steps) if anneal_steps else beta
