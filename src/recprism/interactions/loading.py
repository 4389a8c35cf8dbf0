"""Reading interactions: a user, an item and, where needed, a rating, a time and a part."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recprism.errors import InputError
from recprism.interactions.roles import PART_NAMES, find_roles
from recprism.reading import cells
from recprism.reading.columns import plain
from recprism.reading.delimited import lists_advice
from recprism.reading.ids import ROUNDED, refuse_respelt
from recprism.reading.table_file import TableFile
from recprism.reading.tables import OpenTable, open_table
from recprism.reading.times import joined, parse_times

RowError = Callable[[str, int], InputError]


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
    with open_table(file, threads) as table:
        roles = find_roles(table, [role for role in needs if role != "split" or not file.part])
        sql = {role: table.text(name) for role, name in roles.items()}
        if "clock" in sql:
            sql["timestamp"] = joined(sql["timestamp"], sql["clock"])
        listed = ", ".join(f'{cell} AS "{role}"' for role, cell in sql.items())
        everything = table.fetch(f"SELECT {listed} FROM source")
        rows, sources = _without_blanks(table, everything, roles)
        blanks = len(everything) - len(rows)
        rows, sources = _one_item_per_row(table, rows, sources)

        def error(problem: str, row: int) -> InputError:
            return table.error(problem, row if sources is None else sources[row])

        _refuse_damaged_ids(table, rows, error)
        if "outcome" in roles:
            _refuse_negatives(rows["outcome"], roles.pop("outcome"), error)
        columns = {"user": rows["user"], "item": rows["item"]}
        if "rating" in roles:
            columns["rating"] = _ratings(rows["rating"], "rating" in needs, error)
        if "timestamp" in roles:
            columns["timestamp"] = parse_times(table, rows["timestamp"], error)
        if "split" in needs:
            columns["split"] = (
                pa.repeat(file.part, len(rows)) if file.part else _parts(rows["split"], error)
            )
        return pa.table(columns), table.describe(roles, rows), len(rows) + blanks


def _without_blanks(
    table: OpenTable, rows: pa.Table, roles: dict[str, str]
) -> tuple[pa.Table, np.ndarray | None]:
    """Leave out rows with neither id, and the repeated headers of files that were joined.

    Also gives the index that each remaining row had, if any row went.
    """
    no_user, no_item = (rows[role].is_null().to_numpy() for role in ("user", "item"))
    if len(half := np.flatnonzero(no_user != no_item)):
        role, other = ("user", "item") if no_user[half[0]] else ("item", "user")
        problem = (
            f"{other} {rows[other][half[0]].as_py()!r} has no {role} in column {roles[role]!r}."
        )
        raise table.error(problem, half[0])
    headers = pc.and_(
        pc.ends_with(rows["user"], roles["user"]), pc.equal(rows["item"], roles["item"])
    )
    blank = no_user | headers.fill_null(False).to_numpy()
    if blank.all():
        raise InputError(f"{table.file} has no rows with a user and an item.")
    return (rows.filter(~blank), np.flatnonzero(~blank)) if blank.any() else (rows, None)


def _one_item_per_row(
    table: OpenTable, rows: pa.Table, sources: np.ndarray | None
) -> tuple[pa.Table, np.ndarray | None]:
    """Spread each row whose item is a list of items."""
    head = rows[:200]
    if table.file.layout == "table":
        return rows, sources
    if cells.matching(head["item"], r"(?s)\[.*\]").mean() > 0.5:
        lists = pa.array(map(_items_in, rows["item"].to_pylist()), pa.list_(pa.string()))
        parents = lists.value_parent_indices().to_numpy()
        if not len(parents) or pc.any(pc.starts_with(lists.flatten(), "{")).as_py():
            raise InputError(f"{table.file} has no lists of item ids. Save one row for each pair.")
        rows = rows.drop_columns("item").take(parents).append_column("item", lists.flatten())
        return rows, parents if sources is None else sources[parents]
    is_list = cells.matching(head["item"], r"\w+([,;|]\w+)+|[a-zA-Z]*\d+([ ,;|]+[a-zA-Z]*\d+)+")
    if is_list.mean() > 0.5 and len(head["user"].unique()) == len(head) > 1:
        problem = f"the item {head['item'][is_list.argmax()].as_py()[:40]!r} looks like a list."
        raise InputError(
            f"{table.file}: {problem} {lists_advice(table.file)} If not, give `layout: table`."
        )
    return rows, sources


def _items_in(cell: str) -> list[str]:
    items = cells.parse_list(cell) if cell.startswith("[") else [cell]
    return [str(item).strip() for item in items if item is not None]


def _refuse_damaged_ids(table: OpenTable, rows: pa.Table, error: RowError) -> None:
    faults = {ROUNDED: "was rounded by a spreadsheet. Save the ids as text."}
    if table.delimited and table.delimited.dialect.quoting == "double" and not table.file.quoting:
        advice = table.file.given_as("quoting: backslash")
        faults[r'(?s).*\\(["\\].*)?'] = (
            f"has a backslash that may be an escape. Give {advice}, or `quoting: double`."
        )
    for role in ("user", "item") if table.delimited else ():
        # A search of the raw bytes spares nearly every file the slower one.
        text = (chunk.buffers()[2].to_pybytes() for chunk in rows[role].chunks if len(chunk))
        if any(b"+" in block or b"\\" in block for block in text):
            for pattern, fault in faults.items():
                if len(found := np.flatnonzero(cells.matching(rows[role], pattern))):
                    raise error(f"the {role} {rows[role][found[0]].as_py()!r} {fault}", found[0])


def _refuse_negatives(outcomes: pa.ChunkedArray, name: str, error: RowError) -> None:
    distinct = outcomes.unique()
    values = cells.numbers(distinct)
    is_count = not ((values % 1 > 0) | (values < -1)).any()
    if is_count and (values <= 0).any() and (values > 0).any():
        row = outcomes.index(distinct[(values <= 0).argmax()]).as_py()
        raise error(
            f"column {name!r} is {outcomes[row].as_py()}, so this row may be no interaction. Set "
            f"`columns: {{rating: {plain(name)}}}`, with `min_rating: 1` to leave such rows out.",
            row,
        )


def _ratings(column: pa.ChunkedArray, are_needed: bool, error: RowError) -> pa.ChunkedArray:
    distinct = column.unique()
    values = cells.numbers(distinct)
    for place in np.flatnonzero(~np.isfinite(values) & ~cells.is_missing(distinct)):
        cell = distinct[place].as_py()
        if are_needed or not cells.could_be_thousands(cell):
            problem = f"the rating {cell[:40]!r} {cells.why_no_number(cell)}"
            raise error(problem, column.index(cell).as_py())
    return pa.array(values, from_pandas=True).take(pc.index_in(column, distinct))


def _parts(column: pa.ChunkedArray, error: RowError) -> pa.ChunkedArray:
    distinct = column.unique()
    names = [PART_NAMES.get(plain(cell or "")) for cell in distinct.to_pylist()]
    parts = pa.array(names, pa.string()).take(pc.index_in(column, distinct))
    if parts.null_count:
        row = parts.is_null().index(True).as_py()
        raise error(
            f"the split {column[row].as_py() or ''!r} is not train, validation or test.", row
        )
    return parts
