"""How well each dimension of a code is found again with other seeds."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from recprism.errors import InputError


def stability(codes: pd.DataFrame, others: Iterable[pd.DataFrame]) -> list[float | None]:
    """The largest absolute correlation with any dimension of another code, averaged over them."""
    best = []
    for other in others:
        if len(shared := codes.index.intersection(other.index)) < 3:
            raise InputError("The other seeds' codes must be indexed by the same user ids.")
        ours, theirs = (standardised(each.loc[shared].to_numpy()) for each in (codes, other))
        best.append(np.abs(ours.T @ theirs).max(axis=1) / len(shared))
    return np.mean(best, axis=0).clip(0, 1).tolist() if best else [None] * codes.shape[1]


def standardised(values: np.ndarray) -> np.ndarray:
    """A constant column becomes zeros."""
    centred = values - values.mean(axis=0, dtype=np.float64)
    return (centred / centred.std(axis=0).clip(1e-30)).astype(np.float32)
