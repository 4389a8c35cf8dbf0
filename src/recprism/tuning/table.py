"""A table of best settings, read in place of tuning."""

import re
from typing import Any
from unicodedata import normalize

from recprism.errors import InputError
from recprism.reading.settings import as_table

_KEYS = ("dataset", "model", "seed")


def read_settings_table(source: Any) -> dict[tuple[str, str, int], dict[str, Any]]:
    """The filled cells of each row, by its dataset and model in lower case and its seed."""
    from recprism.reading import cells
    from recprism.reading.tables import open_table

    with open_table(as_table(source, "tuning.table")) as opened:
        table, path = opened.fetch_all(), opened.file
    columns = {
        _key(name): cells.with_decimal_points(column) if column.type == "string" else column
        for name, column in zip(table.column_names, table.columns, strict=True)
    }
    for key in _KEYS:
        if key not in columns:
            raise InputError(f"{path} has no column {key!r}.")
    rows: dict[tuple[str, str, int], dict[str, Any]] = {}
    for line in zip(*(column.to_pylist() for column in columns.values()), strict=True):
        row = dict(zip(columns, line, strict=True))
        for key in (key for key in _KEYS if row[key] is None):
            raise InputError(f"{path}: the row that begins {str(line[0] or '')!r} has no {key}.")
        dataset, model, seed = (normalize("NFKC", str(row.pop(key))).lower() for key in _KEYS)
        seed = seed.removesuffix(".0")
        if not seed.isdecimal():
            raise InputError(f"{path}: the seed {seed!r} of {dataset}, {model} is not a number.")
        if (dataset, model, int(seed)) in rows:
            raise InputError(f"{path} has two rows for {dataset}, {model}, seed {seed}.")
        for cell in filter(cells.could_be_thousands, map(str, row.values())):
            raise InputError(f"{path}: {cell!r} {cells.why_no_number(cell)}")
        rows[dataset, model, int(seed)] = {
            name: value for name, value in row.items() if str(value).lower() not in cells.NO_VALUE
        }
    return rows


def _key(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", heading.strip().lower())
