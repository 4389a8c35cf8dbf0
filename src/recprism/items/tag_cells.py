"""From the cells of a tags table to single tags."""

import re
from typing import Any

import pyarrow as pa

from recprism.errors import InputError
from recprism.reading.cells import LIST, NO_VALUE, parse_list
from recprism.reading.columns import plain
from recprism.reading.delimited import literal
from recprism.reading.tables import OpenTable

# SQL for the list of tags in `cell`. The root category of an Amazon path is left out.
LAYOUTS = {
    "shelves": "json_extract_string(cell, '$[*].name')",
    "category-path": "json_extract_string(cell, '$[*]')[2:]",
    "category-paths": "flatten([path[2:] FOR path IN cell::JSON::VARCHAR[][]])",
    "ml-100k": "string_split(cell, '|')",
}
_PLURALS = ("tags", "tagids", "genres", "categories", "shelves", "labels", "keywords")
_NO_TAG = ", ".join(map(literal, ("", "(no genres listed)", *NO_VALUE)))
_IS_LIST = f"regexp_full_match(cell, {literal(LIST)})"
_ENTITY = (
    r"&(#\d+|#x[0-9a-fA-F]+|amp|lt|gt|quot|apos|nbsp"
    r"|[a-zA-Z]{1,2}(acute|grave|uml|circ|tilde|cedil|quo|dash));"
)


def read_tags(table: OpenTable, column: str) -> tuple[pa.Table, str]:
    """Pairs of item and spelling from the view `kept`, and a note on how cells were divided."""
    file, notes = table.file, []
    if file.tag_layout:
        return _pairs(
            table, f"SELECT item, unnest({LAYOUTS[file.tag_layout]}) AS tag FROM kept"
        ), ""
    is_list = "false" if file.tag_separator == "" else _IS_LIST
    rows = table.fetch(f"SELECT item, cell FROM kept WHERE {is_list}")
    lists = [_flattened(table, parse_list(cell)) for cell in rows["cell"].to_pylist()]
    table.database.register(
        "lists", rows.append_column("tags", pa.array(lists, pa.list_(pa.string())))
    )
    # The semicolon of an HTML entity such as &amp; separates nothing, so it is set aside.
    table.database.execute(
        f"CREATE VIEW texts AS SELECT item, regexp_replace(cell, {literal(_ENTITY)}, "
        f"'&\\1' || chr(31), 'g') AS cell FROM kept WHERE NOT {is_list}"
    )
    separator = _separator(table, column) if file.tag_separator is None else file.tag_separator
    listing = f"string_split(cell, {literal(separator)})" if separator else "[cell]"
    notes += ["; tags in bracketed lists"] * bool(lists)
    notes += [f"; tags separated by {separator!r}"] * bool(separator)
    tags = _pairs(
        table,
        f"SELECT item, replace(unnest({listing}), chr(31), ';') AS tag FROM texts "
        "UNION ALL SELECT item, unnest(tags) FROM lists",
    )
    return tags, "".join(notes) or "; one tag per cell"


def _pairs(table: OpenTable, query: str) -> pa.Table:
    # A known source marks no gaps with words, and lowering its millions of tags takes time.
    is_tag = "tag != ''" if table.file.tag_layout else f"lower(tag) NOT IN ({_NO_TAG})"
    return table.fetch(f"FROM (SELECT item, trim(tag) AS tag FROM ({query})) WHERE {is_tag}")


def _flattened(table: OpenTable, elements: list[Any]) -> list[str]:
    """The tags in a list, which may hold further lists, or objects with a name."""
    tags = []
    for element in elements:
        if isinstance(element, list):
            tags += _flattened(table, element)
        elif isinstance(element, dict):
            if not (names := [element[key] for key in ("name", "tag") if key in element]):
                raise InputError(f"{table.file}: the tag {str(element)[:60]} has no key 'name'.")
            tags.append(str(names[0]))
        elif element is not None:
            tags.append(
                re.sub(r"^(\d+)\.0$", r"\1", str(element))
                if isinstance(element, float)
                else str(element)
            )
    return tags


def _separator(table: OpenTable, column: str) -> str:
    """The first of `|`, `;` and `,` that the cells hold, unless it rests on a few odd cells.

    A semicolon or comma counts only if the column is a plural or each item has one row.
    """
    marks = "|;," + " " * column.endswith(":token_seq")  # RecBole's lists have spaces or commas
    counts = ", ".join(
        f"count(*) FILTER (contains(cell, '{mark}')) AS n{n}" for n, mark in enumerate(marks)
    )
    totals = "count(DISTINCT item) AS items, count(DISTINCT (item, cell)) AS pairs"
    *held, items, pairs = (
        table.fetch(f"SELECT {counts}, {totals} FROM texts").to_pylist()[0].values()
    )
    found = {mark: count for mark, count in zip(marks, held, strict=True) if count}
    is_listing = plain(column) in _PLURALS or " " in marks or pairs == items
    if not is_listing and pairs > 1.1 * items:
        found = {mark: count for mark, count in found.items() if mark == "|"}
    if not found:
        return ""
    first, commonest = next(iter(found)), max(found, key=found.__getitem__)
    if found[first] < found[commonest] / 2 and found[first] < pairs / 4:
        doubt = f"{found[first]:,} cells hold {first!r} and {found[commonest]:,} hold {commonest!r}"
    elif first != "|" and not is_listing:
        doubt = f"{found[first]:,} cells hold {first!r}, and a few items have several rows"
    else:
        return first
    raise InputError(
        f"{table.file}: it is unclear what separates the tags, since {doubt}. Set "
        f'`tag_separator: "{commonest}"` or another separator, or "" if each cell is one tag.'
    )
