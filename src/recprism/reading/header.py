"""Where a text table starts, and whether its first row holds the column names."""

import re
from collections.abc import Sequence
from itertools import islice
from statistics import mode

from recprism.errors import InputError
from recprism.reading.cells import NO_VALUE, is_number
from recprism.reading.columns import known_names, names_for, plain
from recprism.reading.table_file import TableFile

Row = Sequence[str]
TOP_ROWS = 10
_TELLING_COLUMNS = 50
# Beside numbers, a word such as Time or Book is more likely data than a column's name.
_ID_NAME = re.compile(r"user.*|item.*|.*idx?|customer|reviewer|asin|isbn|sku")


def count_names(row: Row, known: set[str]) -> int:
    return len({plain(cell) for cell in row[:_TELLING_COLUMNS]} & known)


def find_header(file: TableFile, rows: Sequence[Row]) -> tuple[int, bool]:
    """The index of the table's first row, below any title, and whether it holds column names."""
    filled = {index: row for index, row in enumerate(rows) if any(row)}
    width = mode(map(len, reversed(filled.values())))
    if file.header is not False:
        for index, row in islice(filled.items(), TOP_ROWS):
            starts_with_ids = len(row) == width and plain(row[0]) in ("user", "userid", "id")
            has_names = count_names(row, known_names(file)) > 1 or (starts_with_ids and all(row))
            if has_names and not any(map(is_number, row)):
                return index, True
    lines = [index for index, row in filled.items() if not _is_note(row, width)] or list(filled)
    # R's write.table puts no name above the first column.
    full = [n for n in lines if len(rows[n]) in (width - 1, width) and any(rows[n][1:])] or lines
    below = [rows[index] for index in full[1:] if len(rows[index]) == width]
    has_header = _is_header(file, rows[full[0]], below) if file.header is None else file.header
    # Without a header, a short line at the top may be a damaged row, so it is not passed over.
    return (full[0], True) if has_header else (lines[0], False)


def _is_note(row: Row, width: int) -> bool:
    """A comment, a line of words alone, or word2vec's numbers of rows and dimensions."""
    if len(row) == width:
        return False
    is_count = len(row) == 2 and row[0].isdecimal() and row[1] == str(width - 1)
    return is_count or row[0].startswith("#") or (len(row) == 1 and not re.search(r"\d", row[0]))


def _is_header(file: TableFile, first: Row, below: Sequence[Row]) -> bool:
    """By its names, or else by comparing each of its cells with the cells under it."""
    has_numbers = any(map(is_number, first))
    usual = {plain(cell) for cell in first} & known_names(file) - names_for("tag")
    is_given = any(column in first for column in file.columns.values())
    if is_given or (usual and not has_numbers) or any(map(_ID_NAME.fullmatch, usual)):
        return True
    has_positions = any(isinstance(column, int) for column in file.columns.values())
    columns = zip(*(row[-len(first) :][:_TELLING_COLUMNS] for row in below), strict=True)
    pairs = [(cell, column) for cell, column in zip(first, columns, strict=False) if cell]
    names = [cell for cell in first if cell]
    if names == [str(number) for number in range(len(names))]:  # as pandas numbers its columns
        is_whole = all(cell.isdecimal() for _, column in pairs for cell in column)
        if not first[0] or not is_whole or (len(first) > 2 and not has_positions):
            return True
    is_data = has_numbers or any(_is_like(cell, column) for cell, column in pairs)
    odd = [cell for cell, column in pairs if _stands_out(cell, column)]
    if is_data and odd:
        raise InputError(
            f"{file}: the first row could be column names or data, since only some of its cells, "
            f"such as {odd[0]!r}, are unlike those below. Say which with "
            f"{file.given_as('header: true')} or `header: false`, and `columns:` if needed."
        )
    return bool(odd) or not (is_data or has_positions)


def _shape(cell: str) -> str:
    return "0" if is_number(cell) else re.sub(r"\d+", "0", cell)


def _is_like(cell: str, column: Row) -> bool:
    is_code = len(cell) >= 8 and re.search(r"\d", cell)  # such as a hash or an ASIN
    return _shape(cell) in map(_shape, column) or bool(is_code and len(cell) in map(len, column))


def _stands_out(cell: str, column: Row) -> bool:
    """Whether the cells below are numbers, or numbered alike, and this one is not."""
    shapes = {_shape(other) for other in column if other}
    is_uniform = len(column) > 4 and len(shapes) == 1 and "0" in min(shapes)
    return is_uniform and cell.casefold() not in NO_VALUE and not _is_like(cell, column)
