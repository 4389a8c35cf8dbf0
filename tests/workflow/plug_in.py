"""A model that trains at once, counts its fits in `fits`, and fails while `break` exists.

It stalls in those fits whose numbers the file `stall` holds.
"""

import time
from pathlib import Path
from typing import Annotated

import numpy as np
from plug_in_scale import SCALE

from recprism.models.base import Model
from recprism.models.space import Range
from recprism.settings import Settings


class NeighboursSettings(Settings):
    damping: Annotated[float, Range(0, 2)]


class Neighbours(Model):
    Settings = NeighboursSettings

    def fit(self, interactions):
        if Path("break").exists():
            raise RuntimeError("broken on purpose")
        with Path("fits").open("a") as fits:
            fits.write("." if self.seed else "")  # the check of its storage has the seed 0
        if (
            Path("stall").exists()
            and str(len(Path("fits").read_text())) in Path("stall").read_text()
        ):
            time.sleep(600)
        popularity = (1 + interactions.sum(axis=0)) ** self.settings.damping
        items = np.linalg.svd(interactions.toarray() / popularity)[2][:3].T
        self.weights = {"items": SCALE * items}

    def encode(self, histories, users):
        return histories @ self.weights["items"]

    def decode(self, encoded):
        return encoded @ self.weights["items"].T
