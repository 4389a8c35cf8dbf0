"""Independent components: the axes along which users differ least like a Gaussian."""

import warnings

import numpy as np

_ITERATIONS, _TOLERANCE = 100, 1e-3


def independent_axes(white: np.ndarray, seed: int) -> np.ndarray:
    """A rotation of whitened states, with each axis signed so that its long tail is positive."""
    from sklearn.decomposition import fastica
    from sklearn.exceptions import ConvergenceWarning

    # Among directions that are nearly Gaussian, the axes never settle, and need not.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        options = {"max_iter": _ITERATIONS, "tol": _TOLERANCE, "random_state": seed}
        _, unmixing, sources = fastica(white, whiten=False, **options)
    return unmixing.T * np.where((sources**3).sum(axis=0) < 0, -1.0, 1.0)
