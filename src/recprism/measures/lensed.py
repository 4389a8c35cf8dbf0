"""The measures of codes that came through a lens, which need more care than others."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from recprism.factors.kinds import targets_of
from recprism.lenses.marks import Twin
from recprism.lenses.regression import is_taught
from recprism.measures.measure import Measurement, measure
from recprism.measures.names import NAMES
from recprism.measures.settings import MeasureSettings

_NOTES = {
    "tags": "Supervised: the tags lens learnt the factors from half of the users, and is measured "
    "on the other half. Its scores are a ceiling, and no finding about the model.",
    "sae": "Any sparse dictionary picks out directions, so it must also beat untrained ones.",
}


def measure_through(
    lens: str | None,
    twin: Twin | None,
    codes: pd.DataFrame,
    factors: pd.DataFrame,
    settings: MeasureSettings,
    seed: int,
    names: Collection[str] = NAMES,
    threads: int = 1,
    why_no_factors: str | None = None,
) -> tuple[Measurement, np.ndarray]:
    """The measurement, and the rows that it is of. The two frames and `twin` agree row by row."""
    rows = np.arange(len(codes))
    if lens == "tags":
        rows = np.flatnonzero(~is_taught(codes.index))
    values, dimensions = codes.to_numpy()[rows], list(codes.columns)
    measured = measure(
        values, dimensions, factors.iloc[rows], settings, seed, names, threads, why_no_factors, twin
    )
    measured.notes[:0] = [_NOTES[lens]] if lens in _NOTES else []
    return measured, rows


def lens_targets(factors: pd.DataFrame) -> pd.DataFrame:
    """Typed factors as the numbers that a tags lens predicts: a column for each class, if any."""
    targets = (targets_of(column) for _, column in factors.items())
    columns = {name: values for each in targets for name, (values, _) in each.items()}
    return pd.DataFrame(columns, factors.index, dtype=float)
