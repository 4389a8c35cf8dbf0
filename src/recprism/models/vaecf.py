"""VAE-CF: the wide, shallow MultiVAE that the AMA paper compares with."""

from typing import Annotated

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from recprism.models.base import Epochs
from recprism.models.multidae import HiddenLayers
from recprism.models.multivae import MultiVAE, MultiVAESettings
from recprism.models.space import Probability, Range


class VAECFSettings(MultiVAESettings):
    epochs: Epochs = 60
    learning_rate: Annotated[PositiveFloat, Range(3e-4, 1e-2, log=True)] = 1e-3
    batch_size: PositiveInt = 100
    latent_dim: PositiveInt = 200
    hidden_layers: HiddenLayers = 0
    l2: Annotated[NonNegativeFloat, Range(1e-6, 1e-2, log=True)] = 1e-4
    keep_probability: Annotated[Probability, Range(0.3, 0.9, step=0.1)] = 0.6
    beta: NonNegativeFloat = 0.001


class VAECF(MultiVAE):
    Settings = VAECFSettings
    title = "VAE-CF"
    usual = {"average_weights": None}  # a baseline, trained as the others are
