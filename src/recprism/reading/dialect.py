"""The delimiter and the quoting of a text table. Where two readings fit, neither is taken."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice
from pathlib import Path

import pyarrow as pa

from recprism.errors import InputError
from recprism.reading.cells import matching
from recprism.reading.columns import known_names
from recprism.reading.header import TOP_ROWS, count_names
from recprism.reading.table_file import TableFile

HEAD_ROWS = 200
_NEVER_QUOTED = (".dat", ".inter", ".item", ".user")  # MovieLens, HetRec and RecBole
_MARK = "\x1f"  # stands in for the delimiter, which the csv module wants as one character

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoting: str = "double"

    def records(
        self, lines: Iterable[str], strict: bool = False
    ) -> Iterator[tuple[int, list[str]]]:
        """Each row, with the number of the line on which it ends."""
        mark = self.delimiter if len(self.delimiter) == 1 else _MARK
        if mark != self.delimiter:
            lines = (line.replace(self.delimiter, mark) for line in lines)
        reader = csv.reader(
            lines,
            delimiter=mark,
            quoting=csv.QUOTE_NONE if self.quoting == "none" else csv.QUOTE_MINIMAL,
            escapechar="\\" if self.quoting == "backslash" else None,
            skipinitialspace=mark != " ",
            strict=strict,
        )
        return ((reader.line_num, row) for row in reader)


def lines_of(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig") as lines:
        yield from lines


def find_dialect(file: TableFile, path: Path) -> Dialect:
    head = list(islice((line for line in lines_of(path) if re.search(r"\w", line)), HEAD_ROWS))
    if not head:
        raise InputError(f"{file} is empty.")
    if head[0].startswith('{"'):
        raise InputError(f"{file} holds JSON, so its name must end in .json or .jsonl.")
    if head[0].startswith("%%MatrixMarket"):
        raise InputError(f"{file} is a matrix. In Python, give scipy.io.mmread's result instead.")
    delimiter = file.delimiter or _find_delimiter(file, head)
    if file.quoting or path.suffix in _NEVER_QUOTED:
        return Dialect(delimiter, file.quoting or "none")
    if _is_plainly_quoted(path, delimiter) or not (doubt := _doubt_about_quotes(path, delimiter)):
        return Dialect(delimiter)
    return _without_quotes(file, path, delimiter, head, doubt)


def _find_delimiter(file: TableFile, head: list[str]) -> str:
    """The one that shows usual column names, or else splits the most lines into as many cells."""
    if all(re.match(r"\w+::", line) for line in head):  # MovieLens
        return "::"
    fits = {mark: _fit(file, mark, head) for mark in "\t;,|"}
    names, lines = max(fits.values())
    common = [mark for mark in "\t;,| " if sum(mark in line for line in head) > len(head) / 2]
    if common == [" "] and " " in head[0] and not names:
        return " "
    best = [mark for mark, fit in fits.items() if fit == (names, lines)] if lines else [","]
    has_decimal_commas = best == [";", ","] and not re.search(r"\D,|,\D", "".join(head[1:]))
    if len(best) > 1 and best[0] != "\t" and not has_decimal_commas:
        raise InputError(
            f"{file}: the columns could be separated by {best[0]!r} or by {best[1]!r}. "
            f"Say which with {file.given_as(f'delimiter: {best[0]!r}')}."
        )
    return best[0]


def _fit(file: TableFile, mark: str, head: list[str]) -> tuple[int, int]:
    """How many usual names a delimiter shows in one line, and how many lines it splits alike."""
    rows = [row for line in head for _, row in Dialect(mark).records([line]) if len(row) > 1]
    names = max((count_names(row, known_names(file)) for row in rows[:TOP_ROWS]), default=0)
    return names if names > 1 else 0, max(Counter(map(len, rows)).values(), default=0)


def _is_plainly_quoted(path: Path, delimiter: str) -> bool:
    """Whether each quote that opens a cell also closes it, on the same line."""
    cell = rf' ?"(?:[^"\n]|"")*" *|(?: ?[^" {_MARK}\n]|  )[^{_MARK}\n]*| ?'
    with path.open("rb") as stream:
        while block := stream.read(2**24) + stream.readline():
            if b'"' in block:
                block = block.removeprefix(b"\xef\xbb\xbf").replace(delimiter.encode(), b"\x1f")
                if not matching(pa.array([block + b"\n"]), rf"(?:(?:{cell})[{_MARK}\n])*")[0]:
                    return False
    return True


def _is_regular(path: Path, delimiter: str) -> bool:
    """Whether all lines below the title hold the delimiter equally often."""
    counts = (line.count(delimiter) for line in lines_of(path) if line.strip())
    return len(set(dropwhile(lambda count: not count, counts))) == 1


def _doubt_about_quotes(path: Path, delimiter: str) -> tuple[int, list[str]] | None:
    """Where a quote first stays open or encloses lines that look like rows, and those lines."""
    is_regular, lines, end = _is_regular(path, delimiter), lines_of(path), 0
    try:
        for last, row in Dialect(delimiter).records(lines_of(path), strict=True):
            spanned = list(islice(lines, last - end))
            are_rows = len(spanned) > 3 and all(s.count(delimiter) == len(row) - 1 for s in spanned)
            if len(spanned) > 1 and (is_regular or are_rows):
                return end + 1, spanned
            end = last
    except csv.Error:
        return end + 1, [next(lines)]
    return None


def _without_quotes(
    file: TableFile, path: Path, delimiter: str, head: list[str], doubt: tuple[int, list[str]]
) -> Dialect:
    """Tabs and bars are rare in text, so many programs that write them quote nothing."""
    line, spanned = doubt
    where, text = f"{file}, line {line}", "".join(spanned)
    if '\\"' in text:
        advice = f"To read it so, give {file.given_as('quoting: backslash')}."
        raise InputError(f"{where}: a backslash stands before a quote. {advice}")
    if len(spanned) == 1:
        problem, is_stray = "a quote opens a cell and does not close it", True
    else:
        problem = f"a quoted cell runs to line {line + len(spanned) - 1}, over what look like rows"
        is_stray = len(spanned) > 2 and '""' not in text
    rows = [row.rstrip("\n").split(delimiter) for row in head]
    quoted = sum(any(re.fullmatch('".*"', cell) for cell in row) for row in rows)
    if delimiter in "\t|" and is_stray and quoted < len(head) / 2 and _is_regular(path, delimiter):
        return Dialect(delimiter, "none")
    raise InputError(
        f"{where}: {problem}. If quotes are ordinary text in this file, give "
        f"{file.given_as('quoting: none')}; if they enclose cells, `quoting: double`."
    )
