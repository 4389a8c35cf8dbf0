"""Columns of codes or factors as booleans, numbers or categories, with no cell left empty."""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from recprism.reading.cells import LIST, is_missing, matching, numbers, parse_list, why_no_number

_BARE_VECTOR = r"[-+.\deE]+([\s;|]+[-+.\deE]+)+|[-+\d]*\.[-+\deE]+(, ?[-+.\deE]+)+"
_AMOUNT = r"[$€£]? ?-?\d[\d.,]* ?[%$€£]?"


class CellError(Exception):
    """What is wrong with a cell, as the end of a sentence that begins with its place."""

    def __init__(self, problem: str, column: str, row: Any) -> None:
        super().__init__(problem)
        self.column, self.row = column, int(row)


def typed_columns(columns: dict[str, pa.ChunkedArray], with_classes: bool) -> dict[str, Any]:
    """A column of vectors is spread over one column for each dimension."""
    typed = {}
    for name, cells in columns.items():
        parts = _spread(name, cells) if _holds_vectors(cells, not with_classes) else {name: cells}
        for part, values in parts.items():
            typed[part] = (_factor if with_classes else _finite)(part, values)
    return typed


def is_whole(cells: pa.ChunkedArray) -> bool:
    """Whether a column holds only whole numbers from 0 up."""
    if _holds_vectors(cells) or pa.types.is_temporal(cells.type):
        return False
    values = _numbers(cells.drop_null())
    if not np.isfinite(values).all():
        return False
    # Any float that is large enough is whole.
    is_exact = (np.spacing(values) < 1).all() or str(cells[0]).isdigit()
    return bool(is_exact and (values >= 0).all() and (values % 1 == 0).all())


def holds_words(cells: pa.ChunkedArray) -> bool:
    """Whether most cells are words. A few words among numbers or truth values are mistakes."""
    kind = cells.type.value_type if pa.types.is_dictionary(cells.type) else cells.type
    if kind not in (pa.string(), pa.large_string(), pa.binary()) or _holds_vectors(cells):
        return False
    cells = cells.cast(pa.string())
    if (is_number := np.isfinite(numbers(cells))).all():
        return False
    is_value = is_number | matching(cells, _AMOUNT)
    has_words = (~is_value & ~is_missing(cells)).any()
    # A single letter is a class beside other letters, as F is beside M.
    return bool(has_words and (is_value & ~matching(cells, "[A-Za-z]")).mean() < 0.5)


def _holds_vectors(cells: pa.ChunkedArray, may_be_bare: bool = True) -> bool:
    if pa.types.is_nested(cells.type):
        return True
    first = cells[0].as_py() if cells.type == pa.string() else None
    return bool(
        first and (re.fullmatch(LIST, first) or (may_be_bare and re.fullmatch(_BARE_VECTOR, first)))
    )


def _spread(name: str, cells: pa.ChunkedArray) -> dict[str, pa.Array]:
    rows = [_vector(cell) if isinstance(cell, str) else cell or [] for cell in cells.to_pylist()]
    for row, vector in enumerate(rows):
        if "..." in vector:
            raise CellError("was cut short with '...' when it was saved.", name, row)
        if len(vector) != len(rows[0]) or not vector:
            raise CellError(
                f"has length {len(vector)}, and the first row {len(rows[0])}.", name, row
            )
    kind = getattr(cells.type, "value_type", pa.string())
    columns = zip(*rows, strict=True)
    return {f"{name}{place}": pa.array(column, kind) for place, column in enumerate(columns)}


def _vector(cell: str) -> list[str]:
    elements = parse_list(cell) if re.fullmatch(LIST, cell) else re.split(r"[\s,;|]+", cell)
    return list(map(str, elements or []))


def _numbers(cells: pa.ChunkedArray) -> np.ndarray:
    """NaN for what is no number. Single precision stays, as it tells how much is rounding."""
    if pa.types.is_floating(cells.type):
        return cells.to_numpy(zero_copy_only=False)
    if pa.types.is_integer(cells.type) or pa.types.is_boolean(cells.type):
        return cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return numbers(cells.cast(pa.string()))


def _finite(name: str, cells: pa.ChunkedArray) -> np.ndarray:
    values = _numbers(cells)
    if len(wrong := np.flatnonzero(~np.isfinite(values))):
        cell = cells[int(wrong[0])].as_py()
        found = "empty or NaN" if pd.isna(cell) else repr(str(cell))
        cause = why_no_number(str(cell))
        advice = f"It {cause}" if "comma" in cause else "Fill them, or drop the rows or the column."
        raise CellError(
            f"is {found}, where a finite number is needed ({len(wrong)} of the column's "
            f"{len(values)} cells are not). {advice}",
            name,
            wrong[0],
        )
    return values


def _factor(name: str, cells: pa.ChunkedArray) -> Any:
    if pa.types.is_dictionary(cells.type):
        classes = cells.to_pandas().array
    elif holds_words(cells):
        # "None" names a class, such as that of no degree, as often as it marks a gap.
        gaps = is_missing(cells) & ~matching(cells, "[Nn]one")
        classes = pd.Categorical(pd.Series(cells.to_pylist()).mask(gaps))
    else:
        values = _finite(name, cells)
        return values == 1 if np.isin(values, (0, 1)).all() else values
    if len(empty := np.flatnonzero(classes.isna())):
        cell = cells[int(empty[0])].as_py()
        found = f"{cell!r}, which marks a gap" if cell else "empty"
        raise CellError(f"is {found}. Give every user a class, such as 'unknown'.", name, empty[0])
    return classes
