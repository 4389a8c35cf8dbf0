"""A table with one row for each user or item, as ids and typed columns: codes or factors."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from recprism.errors import InputError
from recprism.reading.arrays import ARRAY_FORMATS, as_array, load_arrays
from recprism.reading.columns import distinct_names, given_column, names_for, plain
from recprism.reading.frames import to_arrow
from recprism.reading.ids import refuse_respelt
from recprism.reading.settings import as_table
from recprism.reading.table_file import TableFile, TableInMemory
from recprism.reading.tables import open_table, trimmed
from recprism.reading.typed_columns import CellError, is_whole, typed_columns

_MAX_LABEL_COLUMNS = 2  # more columns of distinct whole numbers are quantised codes
_TELLING_ROWS = 20  # in fewer, any column may have a value for each row
_ID_NAME = re.compile(r".*(?:[\W_][iI][dD]x?|[a-z]I[dD])|(?i:person|subject|participant|idx|key)")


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
    with _opened(file, kind) as (table, index, place):
        label = kind if file.path == f"the frame of {kind}" else str(file)
        if not len(table) or not table.num_columns:
            raise InputError(f"{label} has no {'columns' if len(table) else 'rows'}.")
        columns = dict(zip(table.column_names, table.columns, strict=True))
        named, others = _id_columns(file, columns, kind, label)
        if only is not None and not named + others and _is_unnamed(first := next(iter(columns))):
            others = [first]
        candidates = [(name, columns.pop(name)) for name in named + others]
        candidates[len(named) : len(named)] = index
        ids, certain = _best_ids(candidates, lambda row: place(row) or f"{label}, row {row + 1}")
        rows = np.arange(len(table))
        if only is not None and ids is not None:
            refuse_respelt("user", only, "the interactions", ids, label)
            rows = np.flatnonzero(ids.isin(only)) if ids.isin(only).any() else rows
            columns = {name: cells.take(rows) for name, cells in columns.items()}
        # A delimiter at the end of each line leaves an empty column.
        columns = {n: c for n, c in columns.items() if c.null_count < len(c) or not _is_unnamed(n)}
        if not columns:
            raise InputError(f"{label} has no columns besides ids.")
        try:
            frame = pd.DataFrame(typed_columns(columns, with_classes=kind == "factors"))
        except CellError as error:
            row = int(rows[error.row])
            who = f"user {ids[row]!r}" if ids is not None and certain else f"row {row + 1}"
            where = place(row) or label
            raise InputError(f"{where}, column {error.column!r}, {who} {error}") from None
    notes = [f"Column {name!r} of {label} was read as ids, not as values." for name in others]
    return UserTable(label, frame, None if ids is None else ids[rows], certain, notes)


def _as_file(source: Any, kind: str) -> TableFile:
    if isinstance(source, TableFile):
        return source
    if isinstance(source, str | os.PathLike) or (isinstance(source, Mapping) and "path" in source):
        return as_table(source, kind)
    return TableInMemory(f"the frame of {kind}", content=source)


@contextmanager
def _opened(file: TableFile, kind: str) -> Iterator[tuple[pa.Table, list[Any], Any]]:
    """The columns, a data frame's index, and a function that gives a row's place in its file."""
    suffix, prefix = Path(file.path).suffix.lower(), "z" if kind == "codes" else "factor"
    if isinstance(file, TableInMemory):
        yield *_from_memory(file, file.content, prefix), lambda row: None
    elif suffix in ARRAY_FORMATS:
        array, ids = load_arrays(file)
        table, _ = _from_memory(file, array, prefix)
        if ids is not None and len(ids) != len(table):
            raise InputError(f"{file} holds {len(ids)} ids for {len(table)} rows.")
        index = [] if ids is None else [("id", pa.array(as_array(ids, str(file))))]
        yield table, index, lambda row: None
    elif suffix in (".pkl", ".pickle", ".h5"):
        raise InputError(f"{file}: save it as .npy, CSV or Parquet, or pass the array in Python.")
    else:
        with open_table(file) as opened:
            if opened.format == "Parquet":  # pandas alone restores its index and categories
                yield *_from_memory(file, pd.read_parquet(opened.path), prefix), lambda row: None
            else:
                table, rows = opened.fetch_all()
                yield table, [], lambda row: opened.place(rows[row])


def _from_memory(file: TableFile, content: Any, prefix: str) -> tuple[pa.Table, list[Any]]:
    if hasattr(content, "to_pandas"):  # Arrow and Polars
        content = content.to_pandas()
    index = []
    if isinstance(content, pd.DataFrame | pd.Series | Mapping):
        try:
            frame = pd.DataFrame(content)
        except ValueError as error:
            raise InputError(f"{file} is no table: {error}.") from None
        if frame.columns.has_duplicates:
            twice = frame.columns[frame.columns.duplicated()][0]
            raise InputError(f"{file} has two columns named {twice!r}.")
        ids = to_arrow(file, pd.DataFrame({"id": frame.index.to_flat_index()}))[0]
        index = [(str(frame.index.name or ""), ids)]
        frame = frame.rename(columns=str)
    else:
        label = file.path.removeprefix("the frame of ")
        frame = pd.DataFrame(as_array(content, label)).add_prefix(prefix)
    table = to_arrow(replace(file, columns={}), frame.reset_index(drop=True))
    return pa.table(list(map(trimmed, table.columns)), distinct_names(table.column_names)), index


def _id_columns(
    file: TableFile, columns: dict[str, pa.ChunkedArray], kind: str, label: str
) -> tuple[list[str], list[str]]:
    """The column that is named as the ids, if any, and the others that look like ids."""
    if given := file.columns.get("user") or file.columns.get("item"):
        named = [given_column(file, list(columns), given, "user")]
    else:
        usual = names_for("user") | {"id"}
        # A column called `member` or `customer` with a few values is a factor.
        named = [name for name in columns if plain(name) in usual]
        named = [
            n for n in named if plain(n) in ("user", "userid", "id") or _distinct(columns[n]) > 0.5
        ]
    if len(named) > 1:
        raise InputError(f"{label}: the ids could be in {' or '.join(named)}. Keep one of them.")
    rest = [name for name in columns if name not in named]
    if named and len(columns[named[0]]) < _TELLING_ROWS:
        return named, [name for name in rest[:1] if name == "column1"]
    others = [
        name
        for place, name in enumerate(rest)
        if _looks_like_ids(name, columns[name][:1000], kind, not place and not named)
    ]
    return named, others if len(others) <= min(_MAX_LABEL_COLUMNS, len(rest) - 1) else []


def _looks_like_ids(name: str, cells: pa.ChunkedArray, kind: str, is_first: bool) -> bool:
    """Whether nearly every row has a word or a whole number of its own."""
    whole = is_whole(cells)
    if whole is False or _distinct(cells) <= max(0.9, 2 / len(cells)):
        return False
    if whole is None or kind == "codes":
        return True
    # Ages and incomes are whole numbers too, so a factor's name must suggest ids.
    if name == "factor0":
        return _distinct(cells) == 1 and pd.Index(cells.to_numpy()).is_monotonic_increasing
    is_nameless = _is_unnamed(name) and (is_first or not name.startswith("column"))
    return is_nameless or bool(_ID_NAME.fullmatch(name))


def _distinct(cells: pa.ChunkedArray) -> float:
    return 0 if pa.types.is_nested(cells.type) else len(pc.unique(cells)) / len(cells)


def _best_ids(candidates: list[Any], place: Any) -> tuple[pd.Index | None, bool]:
    """Among columns and an index, the first that is certain to hold ids, or else the last."""
    ids = None
    for name, cells in candidates:
        values = pd.Series(cells.to_pylist()).convert_dtypes()  # so that the id 7.0 is "7"
        if values.isna().any():
            raise InputError(f"{place(int(values.isna().argmax()))} has no id.")
        text = values.astype(str).str.strip().str.normalize("NFC")
        if text.str.fullmatch(r"\d\.\d{15,}e\+\d\d").all():  # as numpy.savetxt writes them
            text = text.astype(float).astype(str)
        ids = pd.Index(text.str.replace(r"^(\d+)\.0+$", r"\1", regex=True))
        if not (_is_unnamed(name) and ids.str.isdigit().all()):
            return ids, True
    return ids, False


def _is_unnamed(name: str) -> bool:
    """Whether a column has no name but one that pandas, R or the file reader made up."""
    return bool(re.fullmatch(r"column\d+|unnamed\d+|index(level0)?|[x01]?", plain(name)))
