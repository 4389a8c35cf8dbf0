"""The principal axes of users' states, on which every lens builds."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recprism.errors import InputError

_NEGLIGIBLE = 1e-8  # of the largest variance; single precision leaves about 1e-13


@dataclass(frozen=True)
class Whitening:
    mean: np.ndarray
    axes: np.ndarray
    """State × components, of falling variance."""
    deviations: np.ndarray

    @classmethod
    def of(cls, states: np.ndarray, most: int) -> Self:
        mean = states.mean(axis=0, dtype=np.float64)
        centred = states - mean
        variances, axes = np.linalg.eigh(centred.T @ centred / len(states))
        real = np.flatnonzero(variances > _NEGLIGIBLE * max(variances[-1], 1e-30))[::-1][:most]
        if len(real) < 2:
            raise InputError("A lens needs codes that vary in at least two directions.")
        return cls(mean, axes[:, real], np.sqrt(variances[real]))

    @property
    def forward(self) -> np.ndarray:
        """State × components."""
        return self.axes / self.deviations

    @property
    def backward(self) -> np.ndarray:
        """Components × state."""
        return (self.axes * self.deviations).T

    def whiten(self, states: np.ndarray) -> np.ndarray:
        return (states - self.mean) @ self.forward
