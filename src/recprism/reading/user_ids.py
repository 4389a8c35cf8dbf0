"""Which column of a table of codes or factors holds its ids."""

import re
from collections.abc import Callable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from recprism.errors import InputError
from recprism.reading.columns import given_column, names_for, plain
from recprism.reading.table_file import TableFile
from recprism.reading.typed_columns import is_whole

NamedColumn = tuple[str, pa.ChunkedArray]
_MAX_LABEL_COLUMNS = 2  # more columns of distinct whole numbers are quantised codes
_TELLING_ROWS = 20  # in fewer, any column may have a value for each row
_SURE_NAMES = ("user", "userid", "id")
_ID_NAME = re.compile(r".*(?:[\W_][iI][dD]x?|[a-z]I[dD])|(?i:person|subject|participant|idx|key)")


def named_ids(file: TableFile, columns: dict[str, pa.ChunkedArray]) -> list[str]:
    """The column that the settings or its name mark as the ids, if there is one."""
    if given := file.columns.get("user") or file.columns.get("item"):
        return [given_column(file, list(columns), given, "user")]
    spellings = {name: plain(name) for name in columns}
    for usual in (names_for("user") | {"id"}, names_for("item")):
        # A column called `member` or `customer` with a few values is a factor.
        named = [
            name
            for name, spelling in spellings.items()
            if spelling in usual and (spelling in _SURE_NAMES or _is_mostly_distinct(columns[name]))
        ]
        if len(named) > 1:
            raise InputError(f"{file}: the ids could be in {' or '.join(named)}. Keep one of them.")
        if named:
            return named
    return []


def unnamed_ids(columns: dict[str, pa.ChunkedArray], has_named: bool, kind: str) -> list[str]:
    """The other columns in which nearly every row has a word or a whole number of its own."""
    found = []
    for place, (name, cells) in enumerate(columns.items()):
        cells = cells[:1000]
        if len(cells) < _TELLING_ROWS:
            is_ids = not place and (is_unnamed(name) or not has_named) and is_whole(cells) is None
            is_ids |= name == "column1" and is_whole(cells) is True
        elif (whole := is_whole(cells)) and kind == "factors":
            is_ids = _suggests_ids(name, cells, is_first=not place)
        else:
            is_ids = whole is not False
        if is_ids and _is_mostly_distinct(cells):
            found.append(name)
    return found if len(found) <= min(_MAX_LABEL_COLUMNS, len(columns) - 1) else []


def _suggests_ids(name: str, cells: pa.ChunkedArray, is_first: bool) -> bool:
    """Ages and incomes are whole numbers too, so a factor's column needs more to count as ids."""
    if name == "factor0":  # the first column of an array
        return pd.Index(cells.to_numpy()).is_monotonic_increasing
    return (is_first and is_unnamed(name)) or bool(_ID_NAME.fullmatch(name))


def _is_mostly_distinct(cells: pa.ChunkedArray) -> bool:
    is_flat = not pa.types.is_nested(cells.type)
    return is_flat and len(pc.unique(cells)) > max(0.9 * len(cells), min(2, len(cells) - 1))


def best_ids(
    candidates: list[NamedColumn], place: Callable[[int], str]
) -> tuple[pd.Index | None, bool]:
    """The first candidate that is certain to hold ids, or else the last; and whether it is."""
    ids = None
    for name, cells in candidates:
        values = pd.Series(cells.to_pylist()).convert_dtypes()  # so that the id 7.0 is "7"
        if values.isna().any():
            raise InputError(f"{place(int(values.isna().argmax()))} has no id.")
        text = values.astype(str).str.strip()
        if text.str.fullmatch(r"\d\.\d{15,}e\+\d\d").all():  # as numpy.savetxt writes them
            text = text.astype(float).astype(str)
        ids = pd.Index(text.str.replace(r"^(\d+)\.0+$", r"\1", regex=True))
        if not (is_unnamed(name) and ids.str.isdigit().all()):
            return ids, True
    return ids, False


def is_unnamed(name: str) -> bool:
    """Whether a column has no name but one that pandas, R or the file reader made up."""
    return bool(re.fullmatch(r"column\d+|unnamed\d+|index(level0)?|[x01]?", plain(name)))
