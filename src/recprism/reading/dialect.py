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
    is_movielens = path.suffix == ".dat" and "::" in head[0]
    delimiter = file.delimiter or ("::" if is_movielens else _find_delimiter(file, head))
    if file.quoting or path.suffix in _NEVER_QUOTED:
        return Dialect(delimiter, file.quoting or "none")
    if _is_plainly_quoted(path, delimiter):
        return Dialect(delimiter)
    return Dialect(delimiter, _find_quoting(file, path, delimiter, head))


def _find_delimiter(file: TableFile, head: list[str]) -> str:
    """The one that shows known column names, or else splits the most lines into as many cells."""
    known, fits = known_names(file) | {"id"}, {}
    for mark in "\t;,| ":
        rows = [next(Dialect(mark).records([line]))[1] for line in head if mark in line.strip("\n")]
        if rows := [row for row in rows if len(row) > 1]:
            names = max(count_names(row, known) for row in rows[:TOP_ROWS])
            fits[mark] = (names if names > 1 else 0, max(Counter(map(len, rows)).values()))
    spaces = fits.pop(" ", None)
    if not any(names or lines > len(head) / 2 for names, lines in fits.values()):
        is_ragged = any(sum(mark in line for line in head) > len(head) / 2 for mark in fits)
        if spaces and not is_ragged and sum(" " in line for line in head) > len(head) / 2:
            return " "
    best = [mark for mark, fit in fits.items() if fit == max(fits.values())] or [","]
    has_decimal_commas = best == [";", ","] and not re.search(r"\D,|,\D", "".join(head[1:]))
    if len(best) > 1 and best[0] != "\t" and not has_decimal_commas:
        raise InputError(
            f"{file}: the columns could be separated by {best[0]!r} or by {best[1]!r}. "
            f"Say which with {file.given_as(f'delimiter: {best[0]!r}')}."
        )
    return best[0]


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


def _find_quoting(file: TableFile, path: Path, delimiter: str, head: list[str]) -> str:
    """For a file in which a cell spans lines or a quote stands alone."""
    counts = (line.count(delimiter) for line in lines_of(path) if line.strip())
    fits_unquoted = len(set(dropwhile(lambda count: not count, counts))) == 1
    lines, end = lines_of(path), 0
    try:
        for last, row in Dialect(delimiter).records(lines_of(path), strict=True):
            spanned = list(islice(lines, last - end))
            if len(spanned) > (1 if fits_unquoted else 3) and (
                fits_unquoted or all(line.count(delimiter) == len(row) - 1 for line in spanned)
            ):
                problem = f"a quoted cell runs to line {last}, over lines that look like rows"
                is_stray = len(spanned) > 2 and '""' not in "".join(spanned)
                break
            end = last
        else:
            return "double"
    except csv.Error:
        spanned, problem = [next(lines)], "a quote opens a cell and does not close it"
        is_stray = True
    if '\\"' in "".join(spanned):
        problem, advice = "a backslash stands before a quote", file.given_as("quoting: backslash")
        raise InputError(f"{file}, line {end + 1}: {problem}. To read it so, give {advice}.")
    # Tabs and bars are rare in text, so many programs that write them quote nothing.
    cells = [line.rstrip("\n").split(delimiter) for line in head]
    quoted = sum(any(re.fullmatch('".*"', cell) for cell in row) for row in cells)
    if delimiter in "\t|" and fits_unquoted and is_stray and quoted < len(head) / 2:
        return "none"
    raise InputError(
        f"{file}, line {end + 1}: {problem}. If quotes are ordinary text in this file, give "
        f"{file.given_as('quoting: none')}; if they enclose cells, `quoting: double`."
    )
