"""Reading interactions: a user, an item and, where needed, a rating, a time and a part."""

import math
import re
from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from recprism.errors import InputError
from recprism.reading.columns import is_number, missing_column, plain
from recprism.reading.table_file import TableFile
from recprism.reading.tables import OpenTable, identifier, open_table
from recprism.reading.times import parse_times

_PARTS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_NO_VALUE = {"na", "n/a", "#n/a", "nan", "null", "none", "-"}


def read_interactions(
    file: TableFile, needs: list[str], threads: int = 1
) -> tuple[pa.Table, dict[str, Any]]:
    """The rows in file order, and a summary of how the file was understood.

    `needs` names the roles that must be there, of rating, timestamp and split. Ratings are read
    whenever there are any, and the other two only when needed.
    """
    with open_table(file, threads) as table:
        roles = _find_roles(table, ["user", "item", *needs])
        cells = ", ".join(f"{table.text(name)} AS {identifier(r)}" for r, name in roles.items())
        everything = table.fetch(f"SELECT {cells} FROM source")
        rows = _without_blanks(table, everything, roles)
        columns = {"user": rows["user"], "item": rows["item"]}
        if "rating" in roles:
            if "rating" in needs:
                _refuse_thousands(table, rows)
            columns["rating"] = _convert(table, rows, "rating", _rating, "a number", pa.float64())
        if "timestamp" in roles:
            columns["timestamp"] = parse_times(table, rows)
        if "split" in roles:
            expected = "train, validation or test"
            columns["split"] = _convert(table, rows, "split", _part, expected, pa.string())
        summary = {
            "reading": table.describe(roles),
            "rows": len(everything),
            "blank_rows": len(everything) - len(rows),
        }
        return pa.table(columns), summary


def _find_roles(table: OpenTable, required: list[str]) -> dict[str, str]:
    by_place = {} if table.has_header else _roles_by_place(table)
    roles = {}
    for role in dict.fromkeys([*required, "rating"]):
        if name := table.column(role) or by_place.get(role):
            roles[role] = name
        elif role in required:
            error = missing_column(table.file, table.names, role)
            why = {
                "rating": "`min_rating` needs ratings. ",
                "timestamp": "A temporal split needs timestamps, or `time_ordered: true`. ",
            }
            raise InputError(f"{why.get(role, '')}{error}")
    if roles["user"] == roles["item"]:
        raise InputError(f"{table.file}: user and item are both column {roles['user']!r}.")
    return roles


def _roles_by_place(table: OpenTable) -> dict[str, str]:
    """Without a header: user, item, and then what each further column looks like."""
    taken = {table.column(role) for role in table.file.columns}
    free = [pair for pair in zip(table.names, table.examples, strict=True) if pair[0] not in taken]
    ids = [role for role in ("user", "item") if role not in table.file.columns]
    roles = {role: name for role, (name, _) in zip(ids, free, strict=False)}
    for name, cell in free[len(ids) :]:
        if cell.casefold() in _PARTS:
            roles.setdefault("split", name)
        elif is_number(cell) and len(cell) < 8 and "rating" not in roles:
            roles["rating"] = name
        elif re.search(r"\d", cell):
            roles.setdefault("timestamp", name)
    return roles


def _without_blanks(table: OpenTable, rows: pa.Table, roles: dict[str, str]) -> pa.Table:
    """Leave out rows with neither id, and the repeated headers of files that were joined."""
    no_user, no_item = (rows[role].is_null().to_numpy() for role in ("user", "item"))
    if (half := no_user != no_item).any():
        row = rows.slice(half.argmax(), 1).to_pylist()[0]
        role, other = ("user", "item") if row["user"] is None else ("item", "user")
        raise table.error(
            f"{other} {row[other]!r} has no {role} in column {roles[role]!r}.", *row.values()
        )
    headers = pc.and_(*(pc.equal(rows[role], roles[role]) for role in ("user", "item")))
    blank = no_user | headers.fill_null(False).to_numpy()
    if blank.all():
        raise InputError(f"{table.file} has no rows with a user and an item.")
    return rows.filter(~blank) if blank.any() else rows


def _convert(
    table: OpenTable,
    rows: pa.Table,
    role: str,
    parse: Callable[[str], Any],
    expected: str,
    kind: pa.DataType,
) -> pa.ChunkedArray:
    """Parse each distinct cell of a column once."""
    cells = pc.unique(rows[role])
    values = []
    for cell in cells.to_pylist():
        try:
            values.append(parse(cell or ""))
        except (KeyError, ValueError):
            same = pc.equal(rows[role], cell) if cell else rows[role].is_null()
            row = rows.filter(same).slice(0, 1).to_pylist()[0]
            problem = f"the {role} {cell or ''!r} is not {expected}."
            raise table.error(problem, *row.values()) from None
    return pa.array(values, kind).take(pc.index_in(rows[role], cells))


def _rating(cell: str) -> float | None:
    if not cell or cell.casefold() in _NO_VALUE:
        return None
    if cell.casefold() in ("true", "false"):
        return float(cell.casefold() == "true")
    rating = float(cell.replace(",", ".").replace("−", "-"))
    if not math.isfinite(rating):
        raise ValueError(cell)
    return rating


def _part(cell: str) -> str:
    return _PARTS[plain(cell)]


def _refuse_thousands(table: OpenTable, rows: pa.Table) -> None:
    with_comma = [cell for cell in pc.unique(rows["rating"]).to_pylist() if cell and "," in cell]
    if with_comma and all(re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell) for cell in with_comma):
        raise table.error(
            f"the comma in the rating {with_comma[0]!r} could mark decimals or thousands. "
            "Save the column without thousands separators, or with decimal points.",
            with_comma[0],
        )
