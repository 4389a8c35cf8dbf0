"""Which column of a table of codes or factors holds its ids."""

import re
from collections.abc import Callable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from recprism.errors import InputError
from recprism.reading.columns import given_column, names_for, plain
from recprism.reading.table_file import TableFile
from recprism.reading.typed_columns import holds_words, is_whole

NamedColumn = tuple[str, pa.ChunkedArray]
_MAX_LABEL_COLUMNS = 2  # more columns of distinct whole numbers are quantised codes
_TELLING_ROWS = 20  # in fewer, any column may have a value for each row
_FRACTION = re.compile(r"-?\d*[.,]\d*[1-9]0*")
_SURE_NAMES = ("user", "userid", "id")
_ID_NAME = re.compile(r".*(?:[\W_][iI][dD]x?|[a-z]I[dD])|(?i:person|subject|participant|idx|key)")


def named_ids(file: TableFile, columns: dict[str, pa.ChunkedArray]) -> list[str]:
    """The column that the settings or its name mark as the ids, if there is one."""
    if given := file.columns.get("user") or file.columns.get("item"):
        return [given_column(file, list(columns), given, "user")]
    for usual in (_SURE_NAMES, names_for("user"), names_for("item")):
        named = [name for name in columns if plain(name) in usual]
        if usual is not _SURE_NAMES:  # `member` or `song` may also name a factor
            named = [name for name in named if _could_be_ids(columns[name])]
        if len(named) > 1:
            raise InputError(f"{file}: the ids could be in {' or '.join(named)}. Keep one of them.")
        if named:
            return named
    return []


def unnamed_ids(columns: dict[str, pa.ChunkedArray], has_ids: bool, kind: str) -> list[str]:
    """The other columns that hold ids and no values, such as pandas' row numbers."""
    found = []
    for place, (name, cells) in enumerate(columns.items()):
        if not _could_be_ids(cells):
            continue
        is_first, are_words = place == 0, holds_words(cells)
        if is_first and (is_unnamed(name) or (are_words and not has_ids)):
            found.append(name)
        elif len(cells) >= _TELLING_ROWS:
            # Incomes are whole numbers too, so a factor's column needs more to count as ids.
            is_sure = are_words or kind == "codes" or _ID_NAME.fullmatch(name)
            if is_sure or (name == "factor0" and _are_binary(list(columns.values())[1:])):
                found.append(name)
    return found if len(found) <= min(_MAX_LABEL_COLUMNS, len(columns) - 1) else []


def _could_be_ids(cells: pa.ChunkedArray) -> bool:
    """Whether nearly every row has a word or a whole number of its own."""
    cells = cells[:1000]
    is_fraction = _FRACTION.fullmatch(str(cells[0]))  # spares most columns of codes the rest
    if is_fraction or not (is_whole(cells) or holds_words(cells)):
        return False
    return len(pc.unique(cells)) > max(0.9 * len(cells), min(2, len(cells) - 1))


def _are_binary(columns: list[pa.ChunkedArray]) -> bool:
    return all(len(pc.unique(cells)) <= 2 for cells in columns)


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
