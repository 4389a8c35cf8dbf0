"""Where a text table starts, and whether its first row holds the column names."""

import re
from collections.abc import Sequence
from statistics import mode

from recprism.errors import InputError
from recprism.reading.cells import NO_VALUE, is_number
from recprism.reading.columns import known_names, names_for, plain
from recprism.reading.table_file import TableFile

Row = Sequence[str]
TOP_ROWS = 10
_TELLING_COLUMNS = 50


def count_names(row: Row, known: set[str]) -> int:
    return len({plain(cell) for cell in row[:_TELLING_COLUMNS]} & known)


def find_header(file: TableFile, rows: Sequence[Row]) -> tuple[int, bool]:
    """The index of the table's first row, below any title, and whether it holds column names."""
    known = known_names(file)
    filled = [index for index, row in enumerate(rows) if any(row)]
    for index in filled[:TOP_ROWS] if file.header is not False else ():
        if count_names(rows[index], known) > 1 and not any(map(is_number, rows[index])):
            return index, True
    width = mode(len(rows[index]) for index in reversed(filled))
    ids = {_shape(row[0]) for row in rows if len(row) == width and sum(map(bool, row)) > 1}
    start = next((n for n in filled if not _is_title(rows[n], width, ids)), filled[0])
    if file.header is not None:
        return start, file.header
    below = [row for row in rows[start + 1 :] if len(row) == width and any(row)]
    has_positions = any(isinstance(column, int) for column in file.columns.values())
    is_row = has_positions and any(map(is_number, rows[start]))
    if not is_row and count_names(rows[start], known - names_for("tag")):
        return start, True
    return start, _is_header(file, rows[start], below, has_positions)


def _is_title(row: Row, width: int, ids: set[str]) -> bool:
    """`ids` are the shapes of the first cells of full rows."""
    cells = [cell for cell in row if cell]
    if len(row) == 2 and row[0].isdecimal() and row[1] == str(width - 1) and width > 2:
        return True  # word2vec's numbers of rows and dimensions
    if _shape(row[0]) in ids or is_number(row[0]):
        return False
    if len(row) == width:
        return len(cells) == 1 < width and bool(row[0])
    is_words = not any(is_number(cell) for cell in cells)
    return row[0].startswith("#") or (is_words and (len(row) != width - 1 or len(row) == 1))


def _is_header(file: TableFile, first: Row, below: Sequence[Row], has_positions: bool) -> bool:
    """By comparing each cell of the first row with the cells under it."""
    columns = list(zip(*(row[-len(first) :][:_TELLING_COLUMNS] for row in below), strict=True))
    pairs = [(cell, column) for cell, column in zip(first, columns, strict=False) if cell]
    names = [cell for cell in first if cell]
    if names == [str(number) for number in range(len(names))]:  # as pandas numbers its columns
        is_whole = all(cell.isdecimal() for _, column in pairs for cell in column)
        if not first[0] or not is_whole or (len(first) > 2 and not has_positions):
            return True
    is_data = any(map(is_number, first)) or any(_is_like(cell, column) for cell, column in pairs)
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
