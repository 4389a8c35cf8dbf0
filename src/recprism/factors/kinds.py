"""The three kinds of factor, told apart by a column's type: binary, categorical and continuous."""

from collections.abc import Collection
from typing import Literal

import numpy as np
import pandas as pd

from recprism.errors import InputError, suggestion

Kind = Literal["binary", "categorical", "continuous"]

MIN_HOLDERS = 5
MOST_CLASSES = 50


def factor_frame(frame: pd.DataFrame, categorical: Collection[str] = ()) -> pd.DataFrame:
    """Each column as booleans, categories or floats.

    Words are classes. Numbers are quantities, unless they take just two values or their column
    is named in `categorical`.
    """
    for name in set(categorical) - set(frame.columns):
        advice = suggestion(name, frame.columns)
        raise InputError(f"`categorical` names {name!r}, which is not a factor. {advice}")
    typed = {name: _typed(column, name in categorical) for name, column in frame.items()}
    return pd.DataFrame(typed, index=frame.index)


def kind_of(column: pd.Series) -> Kind:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "categorical"
    return "binary" if column.dtype == bool else "continuous"


def targets_of(column: pd.Series) -> dict[str, tuple[np.ndarray, float]]:
    """What probes must predict of a factor, by name, each with its weight within the factor.

    A binary factor is one target. Each class of a categorical one is a target, weighted by its
    size. A continuous factor becomes its percentile, so that neither its unit nor an outlier
    counts. There is no target where too few users differ from the others.
    """
    name, kind = str(column.name), kind_of(column)
    sizes = column.value_counts()
    if len(column) - sizes.iloc[0] < MIN_HOLDERS:
        return {}
    if kind == "binary":
        return {name: (column.to_numpy(), 1)}
    if kind == "continuous":
        return {name: ((column.rank().to_numpy() - 0.5) / len(column), 1)}
    sizes = sizes[sizes >= MIN_HOLDERS]
    if column.nunique() == 2:
        sizes = sizes.iloc[1:]  # one class tells the other
    sizes = sizes.iloc[:MOST_CLASSES]
    return {
        f"{name}={label}": ((column == label).to_numpy(), size / sizes.sum())
        for label, size in sizes.items()
    }


def _typed(column: pd.Series, is_categorical: bool) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        if column.isin([0, 1]).all():
            return column.astype(bool)
        if not is_categorical and column.nunique() != 2:
            return column.astype(float)
        column = column.convert_dtypes()  # so that the class 7.0 is "7"
    return column.astype(str).astype("category")
