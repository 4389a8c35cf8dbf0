"""From the cells of a tags table to single tags."""

import math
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
_GAPS = {"", "(no genres listed)", *NO_VALUE}
_CUT_LIST = r"\[['\"].*"
_IS_LIST = f"regexp_full_match(cell, {literal(f'{LIST}|{_CUT_LIST}')})"
_ENTITY = (
    r"&(#\d+|#x[0-9a-fA-F]+|amp|lt|gt|quot|apos|nbsp"
    r"|[a-zA-Z]{1,2}(acute|grave|uml|circ|tilde|cedil|quo|dash));"
)


def read_tags(table: OpenTable, column: str) -> tuple[pa.Table, str]:
    """Pairs of item and spelling from the view `kept`, and a note on how cells were divided."""
    file = table.file
    if file.tag_layout:
        pieces = f"SELECT item, trim(unnest({LAYOUTS[file.tag_layout]})) AS tag FROM kept"
        return table.fetch(f"FROM ({pieces}) WHERE tag != ''"), ""
    is_list = "false" if file.tag_separator == "" else _IS_LIST
    rows = table.fetch(f"SELECT item, cell FROM kept WHERE {is_list}")
    lists = [_tags_in(table, cell) for cell in rows["cell"].to_pylist()]
    rows = rows.append_column("tags", pa.array(lists, pa.list_(pa.string())))
    table.database.register("lists", rows)
    # The semicolon of an HTML entity such as &amp; separates nothing, so it is set aside.
    table.database.execute(
        f"CREATE TABLE texts AS SELECT item, regexp_replace(cell, {literal(_ENTITY)}, "
        f"'&\\1' || chr(31), 'g') AS cell FROM kept WHERE NOT {is_list}"
    )
    separator = _separator(table, column) if file.tag_separator is None else file.tag_separator
    listing = f"string_split(cell, {literal(separator)})" if separator else "[cell]"
    pieces = f"SELECT item, trim(replace(unnest({listing}), chr(31), ';')) AS tag FROM texts"
    # NA and None may be real tags, unless the file has whole cells of them.
    whole = table.fetch(f"SELECT DISTINCT cell FROM kept WHERE lower(cell) IN {_set(_GAPS)}")
    marks = sorted(whole[0].to_pylist())
    gaps = _GAPS - {"na", "none"} | {mark.lower() for mark in marks}
    tags = table.fetch(
        f"FROM ({pieces}) WHERE lower(tag) NOT IN {_set(gaps)} "
        "UNION ALL FROM (SELECT item, trim(unnest(tags)) AS tag FROM lists) WHERE tag != ''"
    )
    note = "; tags in bracketed lists" if lists else ""
    note += f"; tags separated by {separator!r}" if separator else ""
    skipped = f"; {', '.join(map(repr, marks))} taken for no tag" if marks else ""
    return tags, (note or "; one tag per cell") + skipped


def _set(words: set[str]) -> str:
    return f"({', '.join(map(literal, words))})"


def _tags_in(table: OpenTable, cell: str) -> list[str]:
    if not re.fullmatch(LIST, cell) or (elements := parse_list(cell)) is None:
        raise InputError(
            f"{table.file}: {cell[:60]!r} is no whole list of tags. Save the lists as JSON, or set "
            '`tag_separator: ""` if each cell is one tag.'
        )
    return _flattened(table, elements)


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
        elif isinstance(element, float):  # pandas turns whole ids into floats beside a gap
            tags += [] if math.isnan(element) else [str(element).removesuffix(".0")]
        elif element is not None:
            tags.append(str(element))
    return tags


def _separator(table: OpenTable, column: str) -> str:
    """The first of `|`, `;` and `,` that the cells hold, unless it rests on a few odd cells.

    A semicolon or comma counts only if the column is a plural or each item has one row.
    """
    marks = "|;," + " " * column.endswith(":token_seq")  # RecBole's lists have spaces or commas
    counts = ", ".join(f"count(*) FILTER (contains(cell, '{mark}'))" for mark in marks)
    query = f"SELECT {counts}, count(DISTINCT item), count(DISTINCT (item, cell)) FROM texts"
    *held, items, pairs = (cells[0].as_py() for cells in table.fetch(query).columns)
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
