"""Reading interactions: a user, an item and, where needed, a rating, a time and a part."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recprism.errors import InputError
from recprism.interactions.roles import PART_NAMES, find_outcomes, find_roles
from recprism.reading import cells
from recprism.reading.columns import plain
from recprism.reading.delimited import lists_advice
from recprism.reading.dialect import HEAD_ROWS
from recprism.reading.ids import ROUNDED, refuse_respelt
from recprism.reading.table_file import TableFile
from recprism.reading.tables import OpenTable, open_table
from recprism.reading.times import parse_times

_BARE_LIST = r"\w+([,;|]\w+)+|[a-zA-Z]*\d+([ ,;|]+[a-zA-Z]*\d+)+"


def read_interactions(
    files: Sequence[TableFile], needs: list[str], threads: int = 1
) -> tuple[pa.Table, dict[str, Any]]:
    """The rows in file order, and a summary of how the files were understood.

    `needs` names the roles that must be there, of rating, timestamp and split. Ratings are read
    whenever there are any, and the other two only when needed.
    """
    tables, readings, counts = zip(
        *(_read_file(file, needs, threads) for file in files), strict=True
    )
    for file, table in zip(files[1:], tables[1:], strict=True):
        for role in ("user", "item"):
            ids, first_ids = (part[role].unique().to_pylist() for part in (table, tables[0]))
            refuse_respelt(role, ids, file, first_ids, files[0])
    rows = pa.concat_tables(tables, promote_options="default")
    summary = {"reading": "\n".join(readings), "rows": sum(counts)}
    return rows, summary | {"blank_rows": sum(counts) - len(rows)}


def _read_file(file: TableFile, needs: list[str], threads: int) -> tuple[pa.Table, str, int]:
    """The rows, how they were read, and their number with the blank ones."""
    with open_table(file, threads) as table:
        roles = find_roles(table, [role for role in needs if role != "split" or not file.part])
        outcomes = [] if "rating" in roles else find_outcomes(table)
        listed = [f'{table.text(name)} AS "{role}"' for role, name in roles.items()]
        listed += map(table.text, outcomes)
        everything = table.fetch(f"SELECT {', '.join(listed)} FROM source")
        for name, column in zip(outcomes, everything.columns[len(roles) :], strict=True):
            _refuse_negatives(table, name, column)
        filled = _without_blanks(table, everything, roles)
        rows = filled if file.layout == "table" else _one_item_per_row(table, filled)
        if not file.known_keys:
            _refuse_damaged_ids(table, rows)
        columns = {"user": rows["user"], "item": rows["item"]}
        if "rating" in roles:
            columns["rating"] = _ratings(table, rows["rating"], "rating" in needs)
        if "timestamp" in roles:
            columns["timestamp"] = parse_times(table, rows)
        if "split" in needs:
            columns["split"] = _parts(table, rows)
        count = len(rows) + len(everything) - len(filled)
        return pa.table(columns), table.describe(roles, rows), count


def _refuse_negatives(table: OpenTable, name: str, column: pa.ChunkedArray) -> None:
    """With no rating, a 0 or -1 in a column such as `clicked` may mark a row as no interaction."""
    distinct = column.unique()
    negatives = distinct.filter(np.isin(cells.numbers(distinct), (0, -1)))
    if 0 < len(negatives) < len(distinct):
        raise table.error(
            f"column {name!r} is {negatives[0]}, so this row may be no interaction. Set `columns: "
            f"{{rating: {name!r}}}`, with `min_rating: 1` to leave such rows out.",
            column.index(negatives[0]).as_py(),
        )


def _without_blanks(table: OpenTable, rows: pa.Table, roles: dict[str, str]) -> pa.Table:
    """Leave out rows with neither id, and the repeated headers of files that were joined."""
    no_user, no_item = (rows[role].is_null().to_numpy() for role in ("user", "item"))
    if len(half := np.flatnonzero(no_user != no_item)):
        role, other = ("user", "item") if no_user[half[0]] else ("item", "user")
        id_ = rows[other][half[0]].as_py()
        raise table.error(f"{other} {id_!r} has no {role} in column {roles[role]!r}.", half[0])
    headers = pc.and_(
        pc.ends_with(rows["user"], roles["user"]), pc.equal(rows["item"], roles["item"])
    )
    blank = no_user | headers.fill_null(False).to_numpy()
    if blank.all():
        raise InputError(f"{table.file} has no rows with a user and an item.")
    return table.take(rows, np.flatnonzero(~blank)) if blank.any() else rows


def _one_item_per_row(table: OpenTable, rows: pa.Table) -> pa.Table:
    """Spread each row whose item is a list in brackets, and refuse lists without brackets."""
    head = rows[:HEAD_ROWS]
    if cells.matching(head["item"], r"(?s)\[.*\]").mean() > 0.5:
        lists = pa.array(map(_items_in, rows["item"].to_pylist()), pa.list_(pa.string()))
        items = lists.flatten()
        if not len(items) or cells.matching(items, r"(?s)[\[{].*").any():
            raise InputError(f"{table.file} has no lists of item ids. Save one row for each pair.")
        rows = table.take(rows.drop_columns("item"), lists.value_parent_indices().to_numpy())
        return rows.append_column("item", items)
    is_list = cells.matching(head["item"], _BARE_LIST)
    if is_list.mean() > 0.5 and len(head["user"].unique()) == len(head) > 1:
        problem = f"the item {head['item'][is_list.argmax()].as_py()[:40]!r} looks like a list."
        raise InputError(
            f"{table.file}: {problem} {lists_advice(table.file)} If not, give `layout: table`."
        )
    return rows


def _items_in(cell: str) -> list[str]:
    items = cells.parse_list(cell) if cell.startswith("[") else None
    return [cell] if items is None else [str(item).strip() for item in items if item is not None]


def _refuse_damaged_ids(table: OpenTable, rows: pa.Table) -> None:
    faults = {ROUNDED: "was rounded by a spreadsheet or as a float. Save the ids as text."}
    if table.delimited and table.delimited.dialect.quoting == "double" and not table.file.quoting:
        advice = f"Give {table.file.given_as('quoting: backslash')}, or `quoting: double`."
        faults[r'(?s).*\\(["\\].*)?'] = f"has a backslash that may be an escape. {advice}"
    for role in ("user", "item"):
        # A search of the raw bytes spares nearly every file the slower one.
        text = (chunk.buffers()[2].to_pybytes() for chunk in rows[role].chunks if len(chunk))
        if any(b"+" in block or b"\\" in block for block in text):
            for pattern, fault in faults.items():
                for row in np.flatnonzero(cells.matching(rows[role], pattern)):
                    raise table.error(f"the {role} {rows[role][row].as_py()!r} {fault}", row)


def _ratings(table: OpenTable, column: pa.ChunkedArray, are_needed: bool) -> pa.ChunkedArray:
    distinct = column.unique()
    values = cells.numbers(distinct)
    for cell in distinct.filter(~np.isfinite(values) & ~cells.is_missing(distinct)).to_pylist():
        if are_needed or not cells.could_be_thousands(cell):
            problem = f"the rating {cell[:40]!r} {cells.why_no_number(cell)}"
            raise table.error(problem, column.index(cell).as_py())
    return pa.array(values, from_pandas=True).take(pc.index_in(column, distinct))


def _parts(table: OpenTable, rows: pa.Table) -> pa.ChunkedArray:
    if table.file.part:
        return pa.repeat(table.file.part, len(rows))
    distinct = rows["split"].unique()
    names = [PART_NAMES.get(plain(cell or "")) for cell in distinct.to_pylist()]
    parts = pa.array(names, pa.string()).take(pc.index_in(rows["split"], distinct))
    if parts.null_count:
        row = parts.is_null().index(True).as_py()
        cell = rows["split"][row].as_py() or ""
        raise table.error(f"the split {cell!r} is not train, validation or test.", row)
    return parts
