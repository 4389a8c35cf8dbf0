"""Pure functions from a non-negative dimension × factor matrix to a score in [0, 1]."""

import numpy as np
from scipy.special import entr


def disentanglement(importance: np.ndarray) -> float:
    """How nearly each dimension serves one factor (Eastwood and Williams, 2018).

    One minus the entropy of a dimension's row, to the base of the number of factors, averaged
    with the rows' sums as weights. An unused dimension has no weight. Needs two factors.
    """
    used = importance[importance.any(axis=1)]
    weights = used.sum(axis=1)
    entropy = entr(used / weights[:, None]).sum(axis=1) / np.log(used.shape[1])
    return float(np.average(1 - entropy, weights=weights).clip(0, 1))


def completeness(importance: np.ndarray) -> float:
    """How nearly each factor rests on one dimension. Needs two dimensions."""
    return disentanglement(importance.T)


def mean_js_distance(attribution: np.ndarray) -> float:
    """LIME- or SHAP-global (Dervishaj et al., 2025): how much the factors' columns differ.

    The mean over pairs of columns, each scaled to sum to 1, of the Jensen–Shannon distance
    to base 2. Needs two columns, and none that is all zero.
    """
    columns = unit_columns(attribution).T
    entropy = entr(columns).sum(axis=1)
    divergences = [
        entr((columns[:last] + columns[last]) / 2).sum(axis=1)
        - (entropy[:last] + entropy[last]) / 2
        for last in range(1, len(columns))
    ]
    return float(np.sqrt((np.concatenate(divergences) / np.log(2)).clip(0, 1)).mean())


def mutual_information_gap(information: np.ndarray) -> float:
    """MIG (Chen et al., 2018): the mean lead of a factor's best dimension over its second.

    Each column holds shares of its factor's entropy. Needs two dimensions.
    """
    second, best = np.sort(information, axis=0)[-2:]
    return float((best - second).mean())


def unit_columns(matrix: np.ndarray) -> np.ndarray:
    """Scale each column to sum to 1, leaving a column of zeros as it is."""
    totals = matrix.sum(axis=0)
    return matrix / np.where(totals > 0, totals, 1)
