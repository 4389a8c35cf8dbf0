"""How well a factor is predicted, and the baseline that knows only the length of a history."""

import numpy as np
import pandas as pd

from recprism.factors.kinds import targets_of

_LENGTH_BINS = 20


def stratified_halves(target: np.ndarray) -> list[np.ndarray]:
    """The sorted rows of two random folds, each with half of the holders or of any range of values.

    They are the same for every seed, so that given codes always get the same probes.
    """
    shuffled = np.random.default_rng(0).permutation(len(target))
    by_value = shuffled[np.argsort(target[shuffled], kind="stable")]
    return [np.sort(by_value[start::2]) for start in (0, 1)]


def auc(target: np.ndarray, scores: np.ndarray) -> float:
    """ROC AUC: the chance that a holder outscores a user without the factor; ties count half.

    Its formula in ranks also serves a continuous target, where without ties it is
    (1 + Spearman's ρ) / 2.
    """
    if target.dtype == bool:  # the same value, sooner
        others, holders = np.sort(scores[~target]), np.sort(scores[target])
        beaten = sum(np.searchsorted(others, holders, side) for side in ("left", "right"))
        return float(np.mean(beaten) / (2 * len(others)))
    true, predicted = centred_ranks(target), centred_ranks(scores)
    return float(0.5 + 0.5 * (true @ predicted) / (true @ true))


def beats_chance(found: float, target: np.ndarray) -> bool:
    """Whether an AUC is three standard errors of the Mann–Whitney statistic above one half."""
    count, ranks = len(target), centred_ranks(target)
    return found > 0.5 + 3 * np.sqrt(count * (count + 1) / (48 * ranks @ ranks))


def length_baseline(factor: pd.Series, lengths: np.ndarray) -> float | None:
    """The held-out AUC of predicting a factor from the length of each user's history alone."""
    bins = ((centred_ranks(lengths) / len(lengths) + 0.5) * _LENGTH_BINS).astype(int)
    targets = targets_of(factor).values()
    return sum(weight * _auc_of_bins(bins, target) for target, weight in targets) or None


def _auc_of_bins(bins: np.ndarray, target: np.ndarray) -> float:
    halves, found = stratified_halves(target), []
    for train, test in (halves, halves[::-1]):
        sums, sizes = (np.bincount(bins[train], w, _LENGTH_BINS) for w in (target[train], None))
        means = (sums + target[train].mean()) / (sizes + 1)
        found.append(auc(target[test], means[bins[test]]))
    return float(np.mean(found))


def centred_ranks(values: np.ndarray) -> np.ndarray:
    _, distinct, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2 - len(values) / 2)[distinct]
