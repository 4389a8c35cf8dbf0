"""A table of best settings, read in place of tuning."""

from pathlib import Path
from typing import Any

from recprism.errors import InputError

_KEYS = ("dataset", "model", "seed")


def read_settings_table(path: Path) -> dict[tuple[str, str, int], dict[str, Any]]:
    """The filled cells of each row, by its dataset and model in lower case and its seed."""
    from recprism.data.tables import read_table

    table = read_table(path)
    table = table.rename_columns([name.strip().lower() for name in table.column_names])
    for key in _KEYS:
        if key not in table.column_names:
            raise InputError(f"{path} has no column {key!r}.")
    rows: dict[tuple[str, str, int], dict[str, Any]] = {}
    for row in table.to_pylist():
        dataset, model, seed = (str(row.pop(key)).strip().lower() for key in _KEYS)
        if not seed.isdecimal():
            raise InputError(f"{path}: the seed {seed!r} of {dataset}, {model} is not a number.")
        if (dataset, model, int(seed)) in rows:
            raise InputError(f"{path} has two rows for {dataset}, {model}, seed {seed}.")
        rows[dataset, model, int(seed)] = {
            name: _with_decimal_point(value)
            for name, value in row.items()
            if value not in (None, "")
        }
    return rows


def _with_decimal_point(value: Any) -> Any:
    """No hyperparameter is written with a thousands separator and a fraction below one."""
    return value.replace(",", ".") if isinstance(value, str) else value
