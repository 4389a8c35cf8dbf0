"""What the text in a cell stands for: nothing, a truth value, a number or a list."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

NO_VALUE = ("na", "n/a", "#n/a", "<na>", "nan", "null", "none", "(none)", "\\n", "-")
TRUTHS = dict.fromkeys(("true", "t", "yes", "y"), True) | dict.fromkeys(
    ("false", "f", "no", "n"), False
)
CLOCK = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([aApP][mM]|Z|[-+]\d\d(:?\d\d)?)?"
LIST = r"(?s)\[.*\]|\{.*\}|\(['\"].*\)|(c|array|tensor)\(.*\)|(set|character)\(0?\)"
"""A list as JSON, Python, NumPy, R or PostgreSQL writes it."""
_NUMBER = r"[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?"
_GROUP, _SPACE = r"-?[1-9]\d{0,2}", "[ '\u00a0\u202f]"
_THOUSANDS = rf"{_GROUP},\d{{3}}"
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
type Cells = pa.Array | pa.ChunkedArray


def matching(cells: Cells, pattern: str) -> np.ndarray:
    """Which cells are wholly of this pattern."""
    found = pc.match_substring_regex(cells, f"^(?:{pattern})$")
    return found.fill_null(False).to_numpy(zero_copy_only=False)


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(_NUMBER, cell))


def is_missing(cells: Cells) -> np.ndarray:
    worded = pc.is_in(pc.utf8_lower(cells), pa.array(NO_VALUE))
    return pc.or_(worded, cells.is_null()).to_numpy(zero_copy_only=False)


def with_decimal_points(cells: Cells) -> Cells:
    """Numbers without thousands separators and with decimal points, as far as the column shows.

    If each comma in the column could mark either, as in 1,234, they all stay.
    """
    cells = pc.replace_substring_regex(cells, r"^−([\d.])", r"-\1")
    cells = _replaced(cells, rf"{_GROUP}({_SPACE}\d{{3}})+([.,]\d+)?", _SPACE, "")
    if matching(cells, rf"{_GROUP}(,\d{{3}})+(\.\d+|,\d{{3}})").any():
        return _replaced(cells, rf"{_GROUP}(,\d{{3}})+(\.\d+)?", ",", "")
    with_comma = r"[-+]?\d[\d.]*,\d+([eE][-+]?\d+)?"
    if matching(cells, _THOUSANDS)[matching(cells, with_comma)].all():
        return cells
    cells = _replaced(cells, rf"{_GROUP}(\.\d{{3}})+(,\d+)?", r"\.", "")
    return _replaced(cells, with_comma, ",", ".")


def _replaced(cells: Cells, where: str, old: str, new: str) -> Cells:
    chosen = matching(cells, where)
    return (
        pc.if_else(chosen, pc.replace_substring_regex(cells, old, new), cells)
        if chosen.any()
        else cells
    )


def could_be_thousands(cell: str) -> bool:
    return bool(re.fullmatch(_THOUSANDS, cell))


def numbers(cells: Cells) -> np.ndarray:
    """Each cell's number, with 1 and 0 for truth values and NaN for any other text."""
    with suppress(pa.ArrowInvalid):
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    cells = with_decimal_points(cells)
    plain = pc.if_else(matching(cells, _NUMBER.replace("[.,]", r"\.")), cells, None)
    words = pc.index_in(pc.utf8_lower(cells), pa.array(list(TRUTHS)))
    truths = pa.array(map(float, TRUTHS.values())).take(words)
    return pc.coalesce(plain.cast(pa.float64()), truths).to_numpy(zero_copy_only=False)


def why_no_number(cell: str) -> str:
    if could_be_thousands(cell):
        return (
            "has a comma that could mark decimals or thousands. "
            "Save the column without thousands separators, or with decimal points."
        )
    return "is not a number."


def parse_list(cell: str) -> list[Any] | None:
    """The elements of a cell that matches `LIST`, or None if its quotes show that it is damaged."""
    with suppress(ValueError):
        parsed = json.loads(cell)
        return parsed if isinstance(parsed, list) else [parsed] if parsed else []
    if cell.startswith(("set(", "character(")):
        return []
    cell = re.sub(r"^(?:array|tensor)\((\[.*\]).*\)$", r"\1", cell, flags=re.DOTALL)
    inside = re.sub(r"np\.\w+\((.*?)\)(?=,|$)", r"\1", cell.removeprefix("c")[1:-1]).strip()
    with suppress(ValueError, SyntaxError):
        if inside.startswith(("{", "[", "(")):
            return ast.literal_eval(f"[{inside}]")
        # NumPy leaves out the commas, and Python would then join the strings.
        if re.fullmatch(r"(?:[\s,]|None|nan|NA|NULL)*", _QUOTED.sub("", inside)):
            return [ast.literal_eval(text) for text in _QUOTED.findall(inside)]
    if inside.startswith("'"):
        return None
    if "," not in inside and inside and is_number(inside.split(maxsplit=1)[0]):
        return inside.split()
    texts = map(str.strip, re.findall(r'(?:"[^"]*"|[^,])+', inside))
    return [text.strip('"') for text in texts if text not in ("None", "nan", "NA", "NULL")]
