"""Independent components: the axes along which users differ least like a Gaussian."""

import warnings

import numpy as np

_ITERATIONS, _TOLERANCE = 200, 1e-4
_SHIFT = 0.5


def independent_axes(white: np.ndarray, seed: int) -> np.ndarray:
    """A rotation of whitened states, with each axis signed so that its long tail is positive."""
    from sklearn.decomposition import fastica
    from sklearn.exceptions import ConvergenceWarning

    white = white.astype(np.float32)
    # Among directions that are nearly Gaussian, the axes never settle, and need not.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        options = {"max_iter": _ITERATIONS, "tol": _TOLERANCE, "random_state": seed}
        _, unmixing, sources = fastica(white, whiten=False, fun=_contrast, **options)
    return unmixing.T * np.where((sources**3).sum(axis=0) < 0, -1.0, 1.0)


def _contrast(sources: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The slope and mean curvature of log cosh, centred on the side away from each long tail.

    Centred at 0 it sees only kurtosis, and misses a taste that about a fifth of the users have.
    """
    sides = np.sign((sources * sources * sources).mean(axis=-1, keepdims=True))
    slopes = np.tanh(sources + _SHIFT * sides)
    return slopes, (1 - slopes * slopes).mean(axis=-1)
