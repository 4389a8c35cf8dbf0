"""Data in memory, and JSON that is one object, as an Arrow table."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import coo_array, issparse

from recprism.errors import InputError
from recprism.reading.columns import known_names, names_for
from recprism.reading.header import count_names
from recprism.reading.table_file import TableFile


def to_arrow(file: TableFile, content: Any) -> pa.Table:
    """Columns that have no name of their own are called ""."""
    if issparse(content):
        cells = coo_array(content, dtype=float, copy=True)
        cells.sum_duplicates()
        cells.eliminate_zeros()
        return pa.table({"user": cells.row, "item": cells.col, "rating": cells.data})
    if isinstance(content, Mapping):
        try:
            content = _from_mapping(file, content)
        except (ValueError, TypeError) as error:
            raise InputError(f"{file} is no table: {error}. Save one object per row.") from error
    if isinstance(content, pd.Series) and content.index.nlevels > 1:
        content = content.reset_index()
    if isinstance(content, pd.Series):
        return pa.table([arrow_column(content.index.to_series()), arrow_column(content)], ["", ""])
    if isinstance(content, pd.DataFrame):
        return _from_pandas(content)
    if hasattr(content, "__arrow_c_stream__"):
        return pa.table(content)
    raise InputError(
        f"{file} must be a data frame, a mapping or a sparse matrix, not {type(content).__name__}."
    )


def _from_pandas(frame: pd.DataFrame) -> pa.Table:
    is_numbered = all(isinstance(label, int | np.integer) for label in frame.columns)
    columns = [("" if is_numbered else str(name), cells) for name, cells in frame.items()]
    for level, name in enumerate(frame.index.names):
        cells = frame.index.get_level_values(level).to_series()
        if name is not None and name not in frame.columns:
            columns.insert(level, (str(name), cells))
    return pa.table([arrow_column(cells) for _, cells in columns], [name for name, _ in columns])


def _from_mapping(file: TableFile, content: Mapping[Any, Any]) -> pd.DataFrame | pd.Series:
    """Columns by their names, the rows under `data`, or else a row or a value for each id."""
    keys, values = list(map(str, content)), list(content.values())
    if "data" in keys and set(keys) <= {"data", "index", "columns", "schema"}:  # pandas' layouts
        index = pd.Index(content["index"], name="index") if "index" in keys else None
        return pd.DataFrame(content["data"], index, content.get("columns"), dtype=object)
    if _are_column_names(file, keys):
        is_one_row = not all(map(_is_nested, values))
        return pd.DataFrame([content] if is_one_row else content, dtype=object)
    if not values or not all(isinstance(value, Mapping) for value in values):
        return pd.Series(values, pd.Index(list(content), dtype=object), dtype=object)
    if not count_names(list(map(str, values[0])), known_names(file)):
        raise ValueError("it maps keys to mappings, and no key is a usual column name")
    return pd.DataFrame(values, pd.Index(list(content), name="id"), dtype=object)


def _are_column_names(file: TableFile, keys: list[str]) -> bool:
    """Among many users or items, one may well be called `name` or `Time`."""
    known = known_names(file)
    return bool(count_names(keys[:1], known - names_for("tag"))) or count_names(keys, known) > 1


def _is_nested(cell: Any) -> bool:
    return isinstance(cell, Iterable) and not isinstance(cell, str | bytes)


def arrow_column(cells: pd.Series) -> pa.ChunkedArray:
    """A column of mixed types becomes text, with its lists as JSON."""
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.cat.categories.dtype.kind == "O":
        cells = cells.cat.rename_categories(str)
    elif isinstance(cells.dtype, pd.SparseDtype):
        cells = cells.sparse.to_dense()
    elif cells.dtype == np.float16:
        cells = cells.astype(np.float32)
    # Arrow would take the text in a column of lists for lists of letters.
    is_mixed = cells.dtype == object and pd.api.types.infer_dtype(cells).startswith("mixed")
    if not is_mixed or all(isinstance(cell, np.ndarray) for cell in cells):
        with suppress(pa.ArrowException, OverflowError, UnicodeError):
            return pa.table([pa.array(cells, from_pandas=True)], [""])[0]
    return pa.chunked_array([[_as_text(cell) for cell in cells]], pa.string())


def _as_text(cell: Any) -> str | None:
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    if isinstance(cell, Mapping):
        return json.dumps(cell, default=str)
    if _is_nested(cell):
        parts = [part if isinstance(part, dict) else _as_text(part) for part in cell]
        return json.dumps(parts, default=str)
    if pd.isna(cell):
        return None
    text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
    text = text.removesuffix(".0") if isinstance(cell, float) else text
    return text.encode(errors="replace").decode()
