"""A table with one row for each user or item, as ids and typed columns: codes or factors."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from recprism.errors import InputError
from recprism.reading.arrays import ARRAY_FORMATS, as_array, load_arrays
from recprism.reading.columns import distinct_names
from recprism.reading.frames import arrow_column
from recprism.reading.ids import refuse_respelt
from recprism.reading.settings import as_table
from recprism.reading.table_file import TableFile, TableInMemory
from recprism.reading.tables import open_table, trimmed
from recprism.reading.typed_columns import CellError, typed_columns
from recprism.reading.user_ids import NamedColumn, best_ids, is_unnamed, named_ids, unnamed_ids


@dataclass(frozen=True)
class UserTable:
    """A row for each user. `label` names the input in messages."""

    label: str
    frame: pd.DataFrame
    """Columns of booleans, numbers or categories, with rows in the order of `ids`."""
    ids: pd.Index | None
    ids_are_certain: bool
    """False for whole numbers under no name, which may be just pandas' row numbers."""
    notes: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return list(self.frame.columns)

    @cached_property
    def values(self) -> np.ndarray:
        """The columns as numbers; a category is its position among its column's."""
        classes = self.frame.select_dtypes("category")
        numeric = self.frame.assign(**{name: cells.cat.codes for name, cells in classes.items()})
        is_single = (numeric.dtypes == np.float32).all()  # which tells how much is rounding
        return numeric.to_numpy(np.float32 if is_single else np.float64)


def read_user_rows(source: Any, kind: str, only: list[str] | None = None) -> UserTable:
    """`kind` is codes or factors. With `only`, the rows of other users are left out unread."""
    file = _as_file(source, kind)
    suffix = Path(file.path).suffix.lower()
    if suffix in (".pkl", ".pickle", ".h5"):
        raise InputError(f"{file}: save it as .npy, CSV or Parquet, or pass the array in Python.")
    if isinstance(file, TableInMemory):
        content = file.content
    elif suffix in ARRAY_FORMATS:
        content, ids = load_arrays(file)
        if ids is not None:
            content = _numbered(file, content, kind).set_axis(pd.Index(ids, name="id"))
    else:
        with open_table(file) as table:
            if table.format != "Parquet":
                columns = dict(zip(table.names, table.fetch_all().columns, strict=True))
                return _user_table(file, kind, only, columns, [], table.place)
            content = pd.read_parquet(table.path)  # pandas alone restores index and categories
    return _user_table(file, kind, only, *_columns_and_index(file, content, kind), None)


def _user_table(
    file: TableFile,
    kind: str,
    only: list[str] | None,
    columns: dict[str, pa.ChunkedArray],
    index: list[NamedColumn],
    line_of: Callable[[int], str] | None,
) -> UserTable:
    """`index` holds the ids from outside the columns, and `line_of` gives a row's file and line."""
    rows = np.arange(max(map(len, columns.values()), default=0))
    if not len(rows):
        raise InputError(f"{file} has no {'rows' if columns else 'columns'}.")
    named = [(name, columns.pop(name)) for name in named_ids(file, columns)]
    has_ids = bool(named) or not all(is_unnamed(name) for name, _ in index)
    others = [(name, columns.pop(name)) for name in unnamed_ids(columns, has_ids, kind)]
    place = line_of or (lambda row: f"{file}, row {row + 1}")
    ids, certain = best_ids([*named, *index, *others], place)
    # A delimiter at the end of each line leaves an empty column.
    columns = {n: c for n, c in columns.items() if c.null_count < len(c) or not is_unnamed(n)}
    if not columns:
        raise InputError(f"{file} has no columns besides ids.")
    if only is not None and ids is not None:
        refuse_respelt("user", only, "the interactions", ids, file)
        if ids.isin(only).any():
            rows = np.flatnonzero(ids.isin(only))
            columns = {name: cells.take(rows) for name, cells in columns.items()}
    try:
        frame = pd.DataFrame(typed_columns(columns, with_classes=kind == "factors"))
    except CellError as error:
        row = int(rows[error.row])
        who = f"user {ids[row]!r}" if ids is not None and certain else f"row {row + 1}"
        where = line_of(row) if line_of else file
        raise InputError(f"{where}, column {error.column!r}, {who} {error}") from None
    notes = [f"Column {name!r} of {file} was read as ids, not as values." for name, _ in others]
    return UserTable(str(file), frame, None if ids is None else ids[rows], certain, notes)


def _as_file(source: Any, kind: str) -> TableFile:
    if isinstance(source, TableFile):
        return source
    if isinstance(source, str | os.PathLike) or (isinstance(source, Mapping) and "path" in source):
        file = as_table(source, kind)
        return replace(file, path=kind) if isinstance(file, TableInMemory) else file
    return TableInMemory(kind, content=source)


def _numbered(file: TableFile, array: Any, kind: str) -> pd.DataFrame:
    return pd.DataFrame(as_array(array, str(file))).add_prefix("z" if kind == "codes" else "factor")


def _columns_and_index(
    file: TableFile, content: Any, kind: str
) -> tuple[dict[str, pa.ChunkedArray], list[NamedColumn]]:
    content = content.to_pandas() if hasattr(content, "to_pandas") else content  # Arrow, Polars
    is_array = not isinstance(content, pd.DataFrame | pd.Series | Mapping)
    content = _numbered(file, content, kind) if is_array else content
    try:
        frame = pd.DataFrame(content)
    except ValueError as error:
        raise InputError(f"{file} is no table: {error}.") from None
    for name in frame.columns[frame.columns.duplicated()]:
        raise InputError(f"{file} has two columns named {name!r}.")
    cells = (trimmed(arrow_column(column)) for _, column in frame.items())
    columns = dict(zip(distinct_names(map(str, frame)), cells, strict=True))
    labels = arrow_column(frame.index.to_flat_index().to_series())
    return columns, [] if is_array else [(str(frame.index.name or ""), labels)]
