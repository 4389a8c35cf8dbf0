"""Tables as CSV and Markdown, and the folder that holds all formats."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from recprism.files import write_text
from recprism.sheets import as_csv
from recprism.summary.tables.latex import as_document, as_latex
from recprism.summary.tables.table import Cell, Table


def write_tables(folder: Path, tables: list[Table]) -> None:
    for table in tables:
        for suffix, render in RENDERERS.items():
            write_text(folder / f"{table.name}.{suffix}", render(table))
    write_text(folder / "all.tex", as_document(tables))


def _as_csv(table: Table) -> str:
    """Unrounded numbers in the table's unit; spreads and notes get columns of their own."""
    columns = zip(table.columns, zip(*table.rows, strict=True), strict=True)
    parts = [part for name, cells in columns for part in _csv_columns(name, cells)]
    if table.notes:
        parts.append(["Notes", *(_row_notes(table, row) for row in table.rows)])
    return as_csv(zip(*parts, strict=True))


def _csv_columns(name: str, cells: tuple[Cell, ...]) -> Iterator[list[Any]]:
    def in_unit(value: Any, cell: Cell) -> Any:
        return value * 100 if value is not None and cell.style.endswith("%") else value

    yield [name, *(in_unit(cell.value, cell) for cell in cells)]
    if any(cell.spread is not None for cell in cells):
        yield [f"{name} ±", *(in_unit(cell.spread, cell) for cell in cells)]


def _row_notes(table: Table, row: Sequence[Cell]) -> str:
    columns_of: dict[str, list[str]] = {}
    for column, cell in zip(table.columns, row, strict=True):
        for note in cell.remarks:
            columns_of.setdefault(note, []).append(column)
    return " | ".join(f"{', '.join(columns)}: {note}" for note, columns in columns_of.items())


def _as_markdown(table: Table) -> str:
    shown = partial(table.markup, escape=_plain, bold="**%s**", raised="<sup>%s</sup>")
    rows = [
        map(_plain, table.columns),
        ("---" if is_text else "--:" for is_text in table.text_columns),
        *(map(shown, row) for row in table.rows),
    ]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    notes = [f"<sup>{_plain(mark)}</sup> {_plain(note)}" for note, mark in table.notes.items()]
    return "\n\n".join([_plain(table.caption), grid, *notes]) + "\n"


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~#]", r"\\\g<0>", " ".join(text.split()))


RENDERERS = {"csv": _as_csv, "md": _as_markdown, "tex": as_latex}
