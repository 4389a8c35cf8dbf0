"""A study's stored codes and factors as arrays."""

from pathlib import Path

import numpy as np

from recprism.files import read_parquet


def read_columns(path: Path) -> tuple[np.ndarray, list[str]]:
    """The columns after the first, which is `user`, and their names. There may be none."""
    table = read_parquet(path)
    columns = [column.to_numpy() for column in table.columns[1:]]
    values = np.column_stack(columns) if columns else np.empty((table.num_rows, 0))
    return values, table.column_names[1:]
