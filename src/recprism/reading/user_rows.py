"""A table with one row for each user or item, as ids and typed columns: codes or factors."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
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


@dataclass(frozen=True)
class _RawTable:
    columns: dict[str, pa.ChunkedArray]
    index: list[NamedColumn]
    """Ids from outside the columns: a data frame's index, or an array stored with the matrix."""
    place: Callable[[int], str] | None = None
    """Gives a row's file and line."""


def read_user_rows(source: Any, kind: str, only: list[str] | None = None) -> UserTable:
    """`kind` is codes or factors. With `only`, the rows of other users are left out unread."""
    file = _as_file(source, kind)
    with _opened(file, "z" if kind == "codes" else "factor") as raw:
        columns = dict(raw.columns)
        rows = np.arange(max(map(len, columns.values()), default=0))
        if not len(rows):
            raise InputError(f"{file} has no {'rows' if columns else 'columns'}.")
        named = [(name, columns.pop(name)) for name in named_ids(file, columns)]
        others = [(name, columns.pop(name)) for name in unnamed_ids(columns, bool(named), kind)]
        place = raw.place or (lambda row: f"{file}, row {row + 1}")
        ids, certain = best_ids([*named, *raw.index, *others], place)
        if only is not None and ids is not None:
            refuse_respelt("user", only, "the interactions", ids, file)
            rows = np.flatnonzero(ids.isin(only)) if ids.isin(only).any() else rows
        # A delimiter at the end of each line leaves an empty column.
        columns = {
            name: cells if only is None else cells.take(rows)
            for name, cells in columns.items()
            if cells.null_count < len(cells) or not is_unnamed(name)
        }
        if not columns:
            raise InputError(f"{file} has no columns besides ids.")
        try:
            frame = pd.DataFrame(typed_columns(columns, with_classes=kind == "factors"))
        except CellError as error:
            row = int(rows[error.row])
            who = f"user {ids[row]!r}" if ids is not None and certain else f"row {row + 1}"
            where = raw.place(row) if raw.place else file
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


@contextmanager
def _opened(file: TableFile, prefix: str) -> Iterator[_RawTable]:
    """`prefix` begins the names of an array's columns."""
    suffix = Path(file.path).suffix.lower()
    if isinstance(file, TableInMemory):
        yield _from_memory(file, file.content, prefix)
    elif suffix in ARRAY_FORMATS:
        array, ids = load_arrays(file)
        index = [] if ids is None else [("id", pa.chunked_array([as_array(ids, str(file))]))]
        if index and len(ids) != array.shape[0]:
            raise InputError(f"{file} holds {len(ids)} ids for {array.shape[0]} rows.")
        yield replace(_from_memory(file, array, prefix), index=index)
    elif suffix in (".pkl", ".pickle", ".h5"):
        raise InputError(f"{file}: save it as .npy, CSV or Parquet, or pass the array in Python.")
    else:
        with open_table(file) as table:
            if table.format == "Parquet":  # pandas alone restores its index and categories
                yield _from_memory(file, pd.read_parquet(table.path), prefix)
            else:
                table.find_late_keys()
                cells, rows = table.fetch_all()
                columns = dict(zip(table.names, cells.columns, strict=True))
                yield _RawTable(columns, [], lambda row: table.place(rows[row]))


def _from_memory(file: TableFile, content: Any, prefix: str) -> _RawTable:
    if hasattr(content, "to_pandas"):  # Arrow and Polars
        content = content.to_pandas()
    if isinstance(content, pd.DataFrame | pd.Series | Mapping):
        try:
            frame = pd.DataFrame(content)
        except ValueError as error:
            raise InputError(f"{file} is no table: {error}.") from None
        labels = arrow_column(frame.index.to_flat_index().to_series())
        index = [(str(frame.index.name or ""), labels)]
    else:
        frame, index = pd.DataFrame(as_array(content, str(file))).add_prefix(prefix), []
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"{file} has two columns named {twice!r}.")
    columns = (trimmed(arrow_column(cells)) for _, cells in frame.items())
    return _RawTable(dict(zip(distinct_names(map(str, frame)), columns, strict=True)), index)
