"""β-VAE: MultiVAE with a KL weight above 1 from the first step (Higgins et al. 2017)."""

import math
from typing import Annotated

from pydantic import NonNegativeFloat

from recprism.models.multidae import QUICK_START
from recprism.models.multivae import MultiVAE, MultiVAESettings
from recprism.models.space import Range


class BetaVAESettings(MultiVAESettings):
    l2: Annotated[NonNegativeFloat, Range(math.exp(-12), 1, log=True)] = 1e-5
    beta: Annotated[NonNegativeFloat, Range(math.exp(0.1), math.exp(6), log=True)] = 1.2


class BetaVAE(MultiVAE):
    Settings = BetaVAESettings
    title = "β-VAE"
    usual = QUICK_START | {"l2": 2e-4}
