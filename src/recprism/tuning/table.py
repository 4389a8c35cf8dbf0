"""A table of best settings, read in place of tuning."""

import re
from pathlib import Path
from typing import Any

from recprism.errors import InputError

_KEYS = ("dataset", "model", "seed")
_EMPTY = {"none", "", "na", "n/a", "nan"}


def read_settings_table(path: Path) -> dict[tuple[str, str, int], dict[str, Any]]:
    """The filled cells of each row, by its dataset and model in lower case and its seed."""
    from recprism.reading.tables import read_table

    table = read_table(path)
    table = table.rename_columns([_key(name) for name in table.column_names])
    for key in _KEYS:
        if key not in table.column_names:
            raise InputError(f"{path} has no column {key!r}.")
    rows: dict[tuple[str, str, int], dict[str, Any]] = {}
    for row in table.to_pylist():
        dataset, model, seed = (str(row.pop(key)).strip().lower() for key in _KEYS)
        seed = seed.removesuffix(".0")
        if not seed.isdecimal():
            raise InputError(f"{path}: the seed {seed!r} of {dataset}, {model} is not a number.")
        if (dataset, model, int(seed)) in rows:
            raise InputError(f"{path} has two rows for {dataset}, {model}, seed {seed}.")
        rows[dataset, model, int(seed)] = {
            name: _with_decimal_point(value, path)
            for name, value in row.items()
            if str(value).lower() not in _EMPTY
        }
    return rows


def _key(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", heading.strip().lower())


def _with_decimal_point(value: Any, path: Path) -> Any:
    if not isinstance(value, str):
        return value
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", value):
        raise InputError(
            f"{path}: the comma in {value!r} could mark decimals or thousands. "
            "Save the table with decimal points and no thousands separators."
        )
    return value.replace(",", ".") if re.fullmatch(r"-?\d+,\d+([eE][-+]?\d+)?", value) else value
