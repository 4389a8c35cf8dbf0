"""Delimited text, as a scan for DuckDB."""

import csv
import re
from itertools import islice
from pathlib import Path
from statistics import mode

import pyarrow as pa
import pyarrow.compute as pc

from recprism.errors import InputError
from recprism.reading.columns import known_names, names_for, plain
from recprism.reading.dialect import HEAD_ROWS, Dialect, find_dialect, lines_of
from recprism.reading.header import count_names, find_header
from recprism.reading.table_file import TableFile

MAX_REJECTS = 100_000
_MAX_LINE = 2**24


def literal(text: object) -> str:
    """Text as an SQL string."""
    return "'" + str(text).replace("'", "''") + "'"


class DelimitedText:
    def __init__(self, file: TableFile, path: Path) -> None:
        self.file, self.path = file, path
        self.dialect = found = find_dialect(file, path)
        self._is_quoted = next(lines_of(path)).startswith('"')
        self.is_spaced = found.delimiter == " "
        ends, rows = self._head()
        is_aligned = self.is_spaced and len({len(row) for row in rows if any(row)}) > 1
        if is_aligned or found.quoting == "backslash":
            self._rewrite(is_aligned, width=mode(sum(map(bool, row)) for row in rows[::-1] if row))
            ends, rows = self._head()
        start, self.has_header = find_header(file, rows)
        below = [row for row in rows[start + self.has_header :] if any(row)]
        self.header = rows[start] if self.has_header else [""] * len(rows[start])
        if self.has_header and self._has_row_names(below):
            self.header = ["", *self.header]
        self.head = [row for row in below if len(row) >= len(self.header)]
        self._skipped_rows = start + self.has_header
        first = "header" if self.has_header else "no header, first row"
        self.format = f"text separated by {found.delimiter!r}, {first} on line {ends[start] + 1}"
        self.format += ", quotes as text" if found.quoting == "none" else ""

    def scan(self) -> str:
        quote = literal("" if self.dialect.quoting == "none" else '"')
        columns = ", ".join(f"c{place}: 'VARCHAR'" for place in range(len(self.header)))
        return (
            f"read_csv({literal(self.path)}, auto_detect=false, header=false, comment='', "
            f"delim={literal(self.dialect.delimiter)}, quote={quote}, escape={quote}, "
            f"skip={self._skipped_rows}, columns={{{columns}}}, hive_partitioning=false, "
            f"max_line_size={_MAX_LINE}, buffer_size={2 * _MAX_LINE}, "
            f"store_rejects=true, rejects_limit={MAX_REJECTS})"
        )

    def line_of(self, row: int) -> int:
        """The line on which the scan's row with this index begins."""
        width, end = len(self.header), 0
        for index, (last, cells) in enumerate(self.dialect.records(lines_of(self.path))):
            fits = max(len(cells), 1) >= width and not any(cells[width:])
            if fits and index >= self._skipped_rows:
                row -= 1
            if row < 0:
                break
            end = last
        return end + 1

    def rejection(self, record: int, content: str, kind: str) -> InputError:
        """The error for a row that DuckDB could not split. It counts rows, and not lines."""
        before = islice(self.dialect.records(lines_of(self.path)), record - 1)
        line = max((last for last, _ in before), default=0) + 1
        advice = lists_advice(self.file) if self.is_spaced or not self.has_header else ""
        if '"' in content:
            setting = self.file.given_as("quoting: none")
            advice = f'If quotes are text, give {setting}; for \\" give `quoting: backslash`.'
        return InputError(
            f"{self.file}, line {line}: {kind.lower()} in {content.strip()[:80]!r} "
            f"(the table has {len(self.header)}; read as {self.format}). {advice}".rstrip()
        )

    def _has_row_names(self, rows: list[list[str]]) -> bool:
        """R's write.table puts no name above the first column, and by default quotes the others."""
        if {len(row) for row in rows} != {len(self.header) + 1} or not any(r[-1] for r in rows):
            return False
        is_like_r = self._is_quoted or not count_names(self.header, names_for("user", "item"))
        return is_like_r and len({row[0] for row in rows}) == len(rows)

    def _head(self) -> tuple[list[int], list[list[str]]]:
        records = list(islice(self.dialect.records(lines_of(self.path)), HEAD_ROWS))
        rows = [
            [cell.replace("\x1f", self.dialect.delimiter).strip() for cell in row]
            for _, row in records
        ]
        if not any(map(any, rows)):
            raise InputError(f"{self.file} is empty in its first {HEAD_ROWS} lines.")
        return [0, *(last for last, _ in records)], rows

    def _rewrite(self, is_aligned: bool, width: int) -> None:
        """DuckDB reads neither backslashes outside quotes nor columns lined up with spaces."""
        rows = (row for _, row in self.dialect.records(lines_of(self.path)))
        if is_aligned:  # NumPy puts a # before the column names
            rows = (list(filter(None, row)) for row in rows)
            rows = (row[1:] if len(row) == width + 1 and row[0] == "#" else row for row in rows)
        target = self.path.with_name("rewritten.csv")
        with target.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream, lineterminator="\n").writerows(rows)
        self.path, self.dialect = target, Dialect(",")


def lists_advice(file: TableFile) -> str:
    return f"If each line is an id and then its list, give {file.given_as('layout: lists')}."


def read_lists(file: TableFile, path: Path) -> pa.Table:
    """A row for the first id of each line with each entry after it."""
    gap = re.compile(re.escape(file.delimiter) if file.delimiter else r":?[\s,;|]+")
    lines = [gap.split(line.strip(), maxsplit=1) for line in lines_of(path)]
    is_named = plain(lines[0][0]) in known_names(file) if file.header is None else file.header
    lists = [(line[0].strip('"'), line[1].strip("[]")) for line in lines[is_named:] if line[1:]]
    # Spaces separate the entries only if nothing else does, since a tag may have several words.
    marks = [mark for mark in "\t,;|" if any(mark in rest for _, rest in lists)] or [" "]
    if len(marks) > 1 and not file.delimiter:
        raise InputError(
            f"{file}: its lists could be separated by {marks[0]!r} or by {marks[1]!r}. "
            "Say which with `delimiter:`."
        )
    dialect = Dialect(file.delimiter or marks[0], file.quoting or "double")
    texts = pa.array([_one_per_line(dialect, rest) for _, rest in lists], pa.large_string())
    entries = pc.split_pattern(texts, "\n")
    ids = pa.array([id_ for id_, _ in lists], pa.string()).take(entries.value_parent_indices())
    pairs = pa.table([ids, entries.flatten()], ["", ""])
    return pairs.filter(pc.not_equal(pairs[1], ""))


def _one_per_line(dialect: Dialect, entries: str) -> str:
    if '"' in entries:
        cells = next(dialect.records([entries]))[1]
        if len(cells) > 1:
            return "\n".join(cells)
        entries = cells[0].strip("[]")  # the whole list stands in quotes
    return entries.replace(dialect.delimiter, "\n")
