"""The mutual information between each dimension and each factor, which needs no probe."""

import numpy as np
from scipy.special import entr

BINS = 20


def mutual_information(codes: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """Dimension × factor: the share of the factor's entropy that the binned dimension removes."""
    held = factors.astype(np.float64)
    remaining = []
    for values in codes.T:
        # Bins of equal frequency, by mid-rank: equal values share one, whatever their sign.
        _, distinct, counts = np.unique(values, return_inverse=True, return_counts=True)
        bins = ((counts.cumsum() - counts / 2) * BINS / len(values)).astype(int)[distinct]
        members = np.unique(bins)[:, None] == bins
        sizes = members.sum(axis=1)
        remaining.append(sizes @ _entropy(members @ held / sizes[:, None]) / len(values))
    return (1 - np.array(remaining) / _entropy(held.mean(axis=0))).clip(0, 1)


def _entropy(share: np.ndarray) -> np.ndarray:
    return entr(share) + entr(1 - share)
