"""A fitted lens: a map from a model's state to a new code, and each dimension's way back."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from recprism.lenses.settings import LensSettings

_ARRAYS = ("mean", "encoder", "bias", "decoder")


@dataclass(frozen=True, eq=False)
class Lens:
    """The model keeps reading its own state, so a lens changes no score.

    Raising dimension j by one adds row j of `decoder` to the state. The named axes of a tags lens
    are correlated as the tags are, so they follow each other. Whatever the code does not hold of
    the state is carried along unchanged.
    """

    settings: LensSettings
    mean: np.ndarray
    encoder: np.ndarray
    """State × dimensions."""
    bias: np.ndarray
    decoder: np.ndarray
    """Dimensions × state."""
    names: list[str]
    """The factors that the first dimensions of a tags lens stand for."""

    def codes(self, states: np.ndarray) -> np.ndarray:
        centred = (at_unit_length(states) if self.settings.unit_length else states) - self.mean
        codes = (centred @ self.encoder + self.bias).astype(np.float32)
        return keep_largest(codes, self.settings.active) if self.settings.kind == "sae" else codes

    def to_contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """For a model's file."""
        header = {
            "settings": self.settings.model_dump(),
            "names": self.names,
        }
        return {"lens": header}, {f"lens.{name}": getattr(self, name) for name in _ARRAYS}

    @classmethod
    def from_contents(cls, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self | None:
        if not (own := header.get("lens")):
            return None
        mean, encoder, bias, decoder = (arrays[f"lens.{name}"] for name in _ARRAYS)
        settings = LensSettings(**own["settings"])
        return cls(settings, mean, encoder, bias, decoder, own["names"])


def at_unit_length(states: np.ndarray) -> np.ndarray:
    return states / np.linalg.norm(states, axis=1, keepdims=True).clip(1e-30)


def keep_largest(values: np.ndarray, count: int) -> np.ndarray:
    """Each row with only its largest positive values. At least half of it becomes zero."""
    count = min(count, values.shape[1] // 2)
    floor = np.partition(values, -count, axis=1)[:, [-count]]
    return values * (values >= floor.clip(0))
