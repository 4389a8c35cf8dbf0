"""Factors of any kind as the arrays that probes and mutual information take."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from recprism.factors.kinds import kind_of, targets_of
from recprism.measures.information import equal_bins


@dataclass(frozen=True)
class ProbeTargets:
    """A probe predicts one target. A categorical factor has several, and any other has one."""

    names: list[str]
    """Of the factors."""
    target_names: list[str]
    targets: list[np.ndarray]
    """Booleans, or percentiles between 0 and 1."""
    weights: np.ndarray
    """Targets × factors. Each column sums to 1."""
    classes: list[np.ndarray]
    """For each factor, every user's class or bin, numbered from 0."""

    @classmethod
    def of(cls, factors: pd.DataFrame) -> ProbeTargets:
        """A factor that has no target is left out."""
        found = {name: targets for name in factors if (targets := targets_of(factors[name]))}
        rows = [
            (place, name, values, weight)
            for place, targets in enumerate(found.values())
            for name, (values, weight) in targets.items()
        ]
        weights = np.zeros((len(rows), len(found)))
        for row, (place, *_, weight) in enumerate(rows):
            weights[row, place] = weight
        classes = [_classes(factors[name]) for name in found]
        return cls(
            list(found), [row[1] for row in rows], [row[2] for row in rows], weights, classes
        )


def _classes(factor: pd.Series) -> np.ndarray:
    if kind_of(factor) == "continuous":
        return equal_bins(factor.to_numpy())
    return pd.factorize(factor)[0]
