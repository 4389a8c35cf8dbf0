"""Codes or factors as a user has them (array, tensor, data frame or file), as named numbers."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from recprism.errors import InputError
from recprism.reading.columns import TRUTHS, names_for, plain

_WORDS = {word: str(int(truth)) for word, truth in TRUTHS.items() if word.isalpha()}
_MAX_LABEL_COLUMNS = 2  # more columns of distinct whole numbers are quantised codes
_OTHER_FORMATS = (".npz", ".pt", ".pth", ".pkl", ".pickle", ".safetensors", ".h5")


@dataclass(frozen=True)
class UserTable:
    """A row for each user. `label` names the input in messages."""

    label: str
    values: np.ndarray
    names: list[str]
    ids: pd.Index | None
    ids_are_certain: bool
    """False for whole numbers under no name, which may be just pandas' row numbers."""
    notes: list[str]

    def cell(self, row: int, column: int) -> str:
        user = f"user {self.ids[row]!r}" if self.ids is not None and self.ids_are_certain else None
        return f"{self.label}, column {self.names[column]!r}, {user or f'row {row + 1}'}"


def read_codes(source: Any) -> UserTable:
    return _read(source, "codes", "z")


def read_factors(source: Any) -> UserTable:
    factors = _read(source, "factors", "factor")
    wrong = np.argwhere((factors.values != 0) & (factors.values != 1))
    if len(wrong):
        raise InputError(
            f"{factors.cell(*wrong[0])} is {factors.values[tuple(wrong[0])]:g}. Factors must be "
            "binary (0/1, true/false or yes/no): threshold a number, or give each class a column."
        )
    return factors


def _read(source: Any, label: str, prefix: str) -> UserTable:
    if isinstance(source, str | os.PathLike):
        label, source = str(source), _load(Path(source))
    if hasattr(source, "to_pandas"):  # Arrow and Polars
        source = source.to_pandas()
    indexed = isinstance(source, pd.DataFrame | pd.Series | dict)
    frame = pd.DataFrame(source if indexed else _array(source, label))
    frame = frame.add_prefix("" if indexed else prefix)
    if frame.empty:
        raise InputError(f"{label} has no {'columns' if len(frame) else 'rows'}.")
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"{label} has two columns named {twice!r}.")
    named, others = _id_columns(frame, label)
    index = [frame.index] if indexed else []
    ids, certain = _best_ids(
        [*(frame[n] for n in named), *index, *(frame[n] for n in others)], label
    )
    blank = [name for name in frame if _is_unnamed(name) and frame[name].isna().all()]
    frame = frame.drop(columns=named + others + blank)
    if frame.empty:
        raise InputError(f"{label} has no columns besides ids.")
    frame = _unpacked(frame, label)
    values = np.column_stack([_numbers(column) for _, column in frame.items()])
    notes = [f"Column {name!r} of {label} was read as ids, not as values." for name in others]
    columns = UserTable(label, values, list(frame.columns), ids, certain, notes)
    wrong = np.argwhere(~np.isfinite(values))
    if len(wrong):
        cell = frame.iloc[*wrong[0]]
        found = "empty or NaN" if pd.isna(cell) else repr(str(cell))
        raise InputError(
            f"{columns.cell(*wrong[0])} is {found}, where a finite number is needed "
            f"({len(wrong)} of {values.size} cells are not). Fill them, or drop the rows or column."
        )
    return columns


def _load(path: Path) -> Any:
    if path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"{path}: save it as .npy, CSV or Parquet, or pass the array in Python.")
    if path.suffix.lower() != ".npy":
        from recprism.reading.tables import read_table

        return read_table(path)
    try:
        return np.load(path)
    except (OSError, ValueError, EOFError) as error:
        cause = error.strerror if isinstance(error, OSError) else "not a whole array of numbers"
        raise InputError(f"{path} cannot be read: {cause}.") from error


def _array(source: Any, label: str) -> np.ndarray:
    if hasattr(source, "detach"):  # a tensor, on any device and in any precision
        source = source.detach().cpu()
        source = source.float() if source.element_size() < 4 else source
        source = source.numpy()
    try:
        array = np.asarray(source.toarray() if hasattr(source, "toarray") else source)
    except ValueError as error:
        raise InputError(f"The rows of {label} differ in length.") from error
    if array.ndim not in (1, 2) or array.dtype.kind in "cV":
        raise InputError(
            f"{label} must be real numbers with one row per user, not {array.dtype} of shape "
            f"{array.shape}."
        )
    return array


def _id_columns(frame: pd.DataFrame, label: str) -> tuple[list[str], list[str]]:
    """The column with an id's usual name, if any, and the others that look like ids."""
    usual = names_for("user") | {"id"}
    # A binary column called `member` or `customer` is a factor.
    named = [name for name in frame if plain(name) in usual and frame[name].nunique() > 2]
    if len(named) > 1:
        raise InputError(f"{label}: the ids could be in {' or '.join(named)}. Keep one of them.")
    rest = frame.columns.drop(named)
    others = [name for name in rest if _looks_like_ids(frame[name].iloc[:1000])]
    return named, others if len(others) <= min(_MAX_LABEL_COLUMNS, len(rest) - 1) else []


def _looks_like_ids(column: pd.Series) -> bool:
    """Whether nearly every user has a value of their own that is a word or a whole number."""
    if np.ndim(column.iloc[0]) or column.nunique() <= max(2, 0.9 * len(column)):
        return False
    numbers = np.nan_to_num(_numbers(column), posinf=0, neginf=0)
    # Any float that is large enough is whole.
    whole = (numbers % 1 == 0) & (np.spacing(np.abs(numbers)) < 1)
    return bool(whole.all() or column.astype(str).str.isdigit().all())


def _best_ids(candidates: list[Any], label: str) -> tuple[pd.Index | None, bool]:
    """Among columns and an index, the first that is certain to hold ids, or else the last."""
    ids = None
    for cells in candidates:
        values = pd.Series(list(cells)).convert_dtypes()  # so that the id 7.0 is "7"
        if values.isna().any():
            raise InputError(f"{label}, row {values.isna().argmax() + 1} has no id.")
        ids = pd.Index(values.astype(str).str.strip().str.replace(r"\.0+$", "", regex=True))
        if not (_is_unnamed(str(cells.name or "")) and ids.str.isdigit().all()):
            return ids, True
    return ids, False


def _is_unnamed(name: str) -> bool:
    """Whether a column has no name but one that pandas, R or the file reader made up."""
    return bool(re.fullmatch(r"column\d+|unnamed\d+|index(level0)?|[x01]?", plain(name)))


def _unpacked(frame: pd.DataFrame, label: str) -> pd.DataFrame:
    """Spread each column of vectors over one column per dimension."""
    parts = [
        pd.DataFrame(_array(column.tolist(), label), column.index).add_prefix(str(name))
        if np.ndim(column.iloc[0])
        else column
        for name, column in frame.items()
    ]
    return pd.concat(parts, axis=1)


def _numbers(column: pd.Series) -> np.ndarray:
    """NaN for what is no number. Single precision stays, as it tells how much is rounding."""
    if not pd.api.types.is_numeric_dtype(column):
        text = column.astype(str).str.strip().str.lower().replace(_WORDS).str.replace("−", "-")
        # A comma is a decimal mark, unless it could be parting thousands.
        if not text.str.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})*|0").all():
            text = text.str.replace(",", ".")
        column = pd.to_numeric(text, errors="coerce")
    single = column.dtype in (np.float16, np.float32)
    return column.to_numpy(dtype=np.float32 if single else np.float64, na_value=np.nan)
