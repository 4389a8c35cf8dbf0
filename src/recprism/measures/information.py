"""The mutual information between each dimension and each factor, which needs no probe."""

from collections.abc import Iterable

import numpy as np
from scipy.special import entr

BINS = 20


def mutual_information(codes: np.ndarray, classes: Iterable[np.ndarray]) -> np.ndarray:
    """Dimension × factor: the share of the factor's entropy that the binned dimension removes.

    `classes` has an array for each factor, with every user's class as a number from 0.
    """
    bins = np.array([equal_bins(values) for values in codes.T])
    cells = bins + BINS * np.arange(len(bins))[:, None]
    columns = []
    for labels in classes:
        count = int(labels.max()) + 1
        sizes = np.bincount((cells * count + labels).ravel(), minlength=len(bins) * BINS * count)
        joint = sizes.reshape(len(bins), BINS, count) / len(labels)
        remaining = entr(joint).sum(axis=(1, 2)) - entr(joint.sum(axis=2)).sum(axis=1)
        columns.append(1 - remaining / entr(joint[0].sum(axis=0)).sum())
    return np.column_stack(columns).clip(0, 1)


def equal_bins(values: np.ndarray) -> np.ndarray:
    """Bins of equal frequency, by mid-rank: equal values share one, whatever their sign."""
    _, distinct, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ((counts.cumsum() - counts / 2) * BINS / len(values)).astype(int)[distinct]
