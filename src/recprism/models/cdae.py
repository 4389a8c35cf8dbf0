"""CDAE: AutoRec++ with corrupted input and a vector for each user (Wu et al. 2016)."""

from typing import Annotated

from scipy.sparse import csr_array

from recprism.models.autorec import AutoRec, AutoRecSettings
from recprism.models.space import Probability, Range
from recprism.training.deferred import sparse, torch


class CDAESettings(AutoRecSettings):
    keep_probability: Annotated[Probability, Range(0.3, 0.9, step=0.1)] = 0.6
    """The share of a user's items that corruption keeps."""


class CDAE(AutoRec):
    """A new user has no vector of their own, and is encoded from their items alone."""

    Settings = CDAESettings
    title = "CDAE"

    def first_weights(self, interactions: csr_array) -> dict[str, torch.Tensor]:
        users = self.glorot(interactions.shape[0], self.settings.latent_dim)
        return super().first_weights(interactions) | {"users": users}

    def encoder(
        self, rows: sparse.Rows, users: torch.Tensor | None, training: bool
    ) -> torch.Tensor:
        if training:
            hidden = self.first_layer(rows, self.dropout(len(rows.items)))
        else:
            hidden = super().encoder(rows, users, training)
        return hidden if users is None else hidden + self.weights["users"].index_select(0, users)
