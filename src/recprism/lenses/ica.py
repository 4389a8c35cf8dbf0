"""Independent components: the axes along which users differ least like a Gaussian."""

import numpy as np

# Among directions that are nearly Gaussian, the axes never settle, and need not.
_ITERATIONS, _TOLERANCE = 150, 1e-4
_SHIFT = 0.5


def independent_axes(white: np.ndarray, seed: int) -> np.ndarray:
    """A rotation of whitened states, with each axis signed so that its long tail is positive.

    This is symmetric FastICA (Hyvärinen 1999), with log cosh centred on the side away from each
    long tail. Centred at 0 it sees only kurtosis, and misses a taste that a fifth of users have.
    """
    white = white.astype(np.float32)
    axes = _nearest_rotation(np.random.default_rng(seed).standard_normal((white.shape[1],) * 2))
    for _ in range(_ITERATIONS):
        sources = white @ axes
        slopes = np.tanh(sources + _SHIFT * _long_sides(sources))
        curvatures = 1 - np.einsum("ij,ij->j", slopes, slopes) / len(white)
        before, axes = axes, _nearest_rotation(white.T @ slopes / len(white) - axes * curvatures)
        if np.abs(np.sum(before * axes, axis=0)).min() > 1 - _TOLERANCE:
            break
    return axes * _long_sides(white @ axes)


def _long_sides(sources: np.ndarray) -> np.ndarray:
    return np.copysign(1, np.einsum("ij,ij->j", sources * sources, sources))


def _nearest_rotation(matrix: np.ndarray) -> np.ndarray:
    """By SVD. scikit-learn's inverse root overflows where a step is nearly singular."""
    left, _, right = np.linalg.svd(matrix.astype(np.float64))
    return (left @ right).astype(np.float32)
