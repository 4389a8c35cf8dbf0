"""CSV files in which text stays text when a spreadsheet opens them."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from recprism.files import write_text

_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Sheet:
    columns: Sequence[str]
    """The first columns; any other key of a row follows them."""
    rows: Sequence[dict[str, Any]]

    def write(self, path: Path) -> None:
        columns = dict.fromkeys([*self.columns, *(key for row in self.rows for key in row)])
        write_text(path, as_csv([columns, *(map(row.get, columns) for row in self.rows)]))


def as_csv(rows: Iterable[Iterable[Any]]) -> str:
    """None is an empty cell, and a float keeps every digit."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    cell = cell.replace("\r", " ")
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
