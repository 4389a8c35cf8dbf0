"""Supervised axes: one for each factor, fitted on half of the users."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np
from scipy.linalg import null_space

from recprism.errors import InputError

_RIDGE = 1e-3
_LEAST_NEW = 0.1  # of an axis's length, outside the axes before it
_LEAST_USERS = 10
_LEAST_LENGTH = 1e-12  # a constant target has no slope


def is_taught(ids: Iterable[str]) -> np.ndarray:
    """Whether a tags lens learns from each user. It is measured on the others alone."""
    return np.array([crc32(each.encode()) >> 16 & 1 for each in ids], bool)


def regressed_axes(
    white: np.ndarray, targets: np.ndarray, may_widen: bool
) -> tuple[np.ndarray, list[int]]:
    """Components × axes, and the targets that the first axes predict.

    The other axes are uncorrelated with those. All have unit length. No direction of the state is
    lost, so a target that better predicted ones all but determine needs an axis beyond the number
    of components. It gets one only if the code `may_widen`.
    """
    if len(white) < _LEAST_USERS:
        raise InputError(f"The tags lens learns from half of the users, and needs {_LEAST_USERS}.")
    white = white - white.mean(axis=0)
    targets = (targets - targets.mean(axis=0)) / targets.std(axis=0).clip(1e-12)
    gram = white.T @ white / len(white) + _RIDGE * np.eye(white.shape[1])
    slopes = np.linalg.solve(gram, white.T @ targets / len(white))
    lengths = np.linalg.norm(slopes, axis=0)
    slopes /= lengths.clip(_LEAST_LENGTH)

    chosen: list[int] = []
    rest = np.eye(white.shape[1])
    for target in np.argsort(-lengths, kind="stable").tolist():
        if np.linalg.norm(slopes[:, target] @ rest) >= _LEAST_NEW:
            chosen.append(target)
            rest = null_space(slopes[:, chosen].T)
    named = np.flatnonzero(lengths > _LEAST_LENGTH).tolist() if may_widen else sorted(chosen)
    return np.hstack([slopes[:, named], rest]), named
