"""JSON files: those that are one object, the lines of the others, and broken characters."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from xopen import xopen

from recprism.errors import InputError
from recprism.reading.table_file import TableFile

# An escaped backslash or a whole surrogate pair, which stay, or else half of a pair.
_ESCAPES = re.compile(r"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..")


def _filled_lines(path: Path) -> Iterator[tuple[int, str]]:
    with xopen(path, "rt", encoding="utf-8-sig", threads=0) as lines:
        yield from ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def single_object(file: TableFile, path: Path) -> dict[str, Any] | None:
    """The file's content, if it is one object and not an object for each row."""
    head = [line.strip() for _, line in islice(_filled_lines(path), 2)]
    if not head:
        raise InputError(f"{file} is empty.")
    if not head[0].startswith("{") or (len(head) > 1 and head[1].startswith("{")):
        return None
    try:
        return json.loads("".join(line for _, line in _filled_lines(path)))
    except json.JSONDecodeError:
        return None  # DuckDB reads a run of objects, and names the place of a mistake


def line_of(path: Path, row: int) -> int | None:
    """The line of the object with this index, if the file has one object on each line."""
    for index, (number, line) in enumerate(_filled_lines(path)):
        if not re.fullmatch(r"\s*\{.*\}\s*", line):
            break
        if index == row:
            return number
    return None


def mend_characters(path: Path) -> None:
    """Rewrite the scratch copy without what Python reads and DuckDB refuses: half an emoji."""
    mended = path.with_name(f"mended-{path.name}")
    with (
        xopen(path, "rt", encoding="utf-8-sig", threads=0) as lines,
        xopen(mended, "wt", encoding="utf-8", threads=0) as target,
    ):
        target.writelines(_ESCAPES.sub(lambda found: found[1] or "\ufffd", line) for line in lines)
    mended.replace(path)
