"""What is known of the items: their tags, titles and relevance in the tag genome."""

import ast
import html
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from recprism.errors import InputError
from recprism.interactions.matrices import encode, indicator
from recprism.items.spelling import TagList, merge_spellings
from recprism.reading.columns import missing_column, plain
from recprism.reading.table_file import TableFile
from recprism.reading.tables import OpenTable, identifier, literal, open_table
from recprism.sheets import Sheet

_ML_100K_GENRES = (
    "Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy Film-Noir Horror "
    "Musical Mystery Romance Sci-Fi Thriller War Western"
)
_FLAGS = ", ".join(
    f"if(column{place} = '1', {literal(genre)}, NULL)"
    for place, genre in enumerate(_ML_100K_GENRES.split(), 7)
)
# SQL for the list of tags in `cell`. The root category of an Amazon path is left out.
LAYOUTS = {
    "shelves": "json_extract_string(cell, '$[*].name')",
    "category-path": "json_extract_string(cell, '$[*]')[2:]",
    "category-paths": "flatten([path[2:] FOR path IN cell::JSON::VARCHAR[][]])",
    "ml-100k": "string_split(cell, '|')",
}
_ROLES = ("item", "tag", "title")
_PLURALS = ("tags", "genres", "categories", "shelves", "labels", "keywords")


def _empty(**columns: pa.DataType) -> pa.Table:
    return pa.schema({"item": pa.string(), **columns}).empty_table()


@dataclass
class ItemMetadata:
    tags: pa.Table = field(default_factory=lambda: _empty(tag=pa.string()))
    titles: pa.Table = field(default_factory=lambda: _empty(title=pa.string()))
    relevance: pa.Table = field(
        default_factory=lambda: _empty(tag=pa.string(), relevance=pa.float32())
    )
    spellings: pa.Table = field(default_factory=lambda: _spellings({}, []))
    """Each spelling, the number of items with it, and what became of it."""
    readings: list[str] = field(default_factory=list)
    """How each file was understood."""

    @property
    def summary(self) -> dict[str, Any]:
        """How the files were read, and how many items have tags, titles and relevances."""
        tables = {"tags": self.tags, "titles": self.titles, "relevance": self.relevance}
        counts = {name: len(table["item"].unique()) for name, table in tables.items()}
        return {"readings": self.readings, "items_with": counts}

    def write_spellings(self, path: Path) -> None:
        Sheet(self.spellings.column_names, self.spellings.to_pylist()).write(path)


def read_metadata(
    items: pa.Array,
    tag_files: list[TableFile],
    title_files: Sequence[TableFile] = (),
    genome: Sequence[TableFile] = (),
    listed: TagList | None = None,
    threads: int = 1,
) -> ItemMetadata:
    """All that the files say of these items. Without titles elsewhere, the tag files' are used."""
    metadata, written = ItemMetadata(), []
    for file in [*tag_files, *(file for file in title_files if file not in tag_files)]:
        with open_table(file, threads) as table:
            roles = _find_roles(table, "tag" if file in tag_files else "title")
            if file not in tag_files:
                roles.pop("tag", None)
            reading = table.describe(roles) + _keep_rows_of(table, items, roles)
            if file in tag_files:
                tags, note = _read_tags(table, roles)
                written.append(tags)
                reading += note
            if "title" in roles and (file in title_files or not len(metadata.titles)):
                metadata.titles = _read_titles(table)
            metadata.readings.append(reading)
    if any(map(len, written)):
        metadata.tags, metadata.spellings = clean_tags(pa.concat_tables(written), listed)
    if genome:
        metadata.relevance = _read_genome(items, genome[0], genome[1], threads)
        metadata.readings.append(f"{genome[0]}: the tag genome, from which the factors are made")
    return metadata


def clean_tags(written: pa.Table, listed: TagList | None) -> tuple[pa.Table, pa.Table]:
    """Distinct pairs of item and merged tag, and the fate of each spelling, commonest first."""
    (spellings, rows), (items, columns) = encode(written["tag"]), encode(written["item"])
    items_of = indicator(rows, columns, (len(spellings), len(items)))
    counts = np.diff(items_of.indptr)
    order = np.argsort(-counts, kind="stable")
    merged = merge_spellings(spellings.take(order).to_pylist(), listed or TagList())
    lists = pa.array(merged.values(), pa.list_(pa.string()))
    tags, targets = encode(pa.chunked_array([lists.flatten()]))
    sources = order[lists.value_parent_indices().to_numpy()]
    cells = (indicator(targets, sources, (len(tags), len(spellings))) @ items_of).T.tocsr().tocoo()
    pairs = pa.table({"item": items.take(cells.row), "tag": tags.take(cells.col)})
    return pairs, _spellings(merged, counts[order].tolist())


def _spellings(merged: dict[str, list[str]], counts: list[int]) -> pa.Table:
    fates = [
        "kept" if tags == [spelling] else "merged" if tags else "dropped"
        for spelling, tags in merged.items()
    ]
    tags = [" + ".join(tags) for tags in merged.values()]
    return pa.table({"spelling": list(merged), "items": counts, "fate": fates, "tag": tags})


def _find_roles(table: OpenTable, wanted: str) -> dict[str, str]:
    names, by_place = table.names, {}
    if not table.has_header and len(names) > 1:
        layouts = {3: ("item", "title", "tag"), 4: ("user", "item", "tag", "timestamp")}
        is_movielens = table.path.suffix == ".dat"
        order = layouts.get(len(names), ()) if is_movielens else ()
        by_place = dict(zip(order or ("item", wanted), names, strict=False))
        if len(names) > 2 and not order and not table.file.tag_layout:
            del by_place[wanted]
    by_place.setdefault("item", next((name for name in names if plain(name) == "id"), ""))
    found = {role: table.column(role) or by_place.get(role) for role in _ROLES}
    for role, key in (("item", "tagged_item"), (wanted, wanted)):
        if not found[role]:
            raise missing_column(table.file, names, role, key)
    return {role: name for role, name in found.items() if name}


def _keep_rows_of(table: OpenTable, items: pa.Array, roles: dict[str, str]) -> str:
    """Store the rows about these items as `kept` (item, cell, title), and say how many they are."""
    table.database.register("wanted", pa.table({"id": items}))
    item, cell, title = (table.text(roles[role]) if role in roles else "NULL" for role in _ROLES)
    if table.file.tag_layout == "ml-100k":
        cell = f"concat_ws('|', {_FLAGS})"
    table.database.execute(
        f"CREATE TABLE every AS SELECT _item, _used, if(_used, {cell}::VARCHAR, NULL) AS _cell, "
        f"if(_used, {title}::VARCHAR, NULL) AS _title "
        f"FROM (SELECT *, {item} AS _item, {item} IN (FROM wanted) AS _used FROM source);"
        "CREATE VIEW kept(item, cell, title) AS SELECT _item, _cell, _title FROM every WHERE _used"
    )
    used, rows = (_value(table, f"SELECT count(*) FROM {name}") for name in ("kept", "every"))
    if not used:
        theirs = table.fetch("SELECT DISTINCT _item FROM (FROM every LIMIT 99) LIMIT 3")[0]
        raise InputError(
            f"{table.file} matches no item. Its column {roles['item']!r} has ids such as "
            f"{theirs.to_pylist()}, and the interactions {items[:3].to_pylist()}."
        )
    return f"; {used:,} of {rows:,} rows are about the dataset's items"


def _read_tags(table: OpenTable, roles: dict[str, str]) -> tuple[pa.Table, str]:
    """Pairs of item and spelling, and a note on how cells were divided."""
    source, note = "kept", ""
    if table.file.tag_layout:
        listing = LAYOUTS[table.file.tag_layout]
    elif table.file.tag_separator is None and _value(
        table, "SELECT bool_and(cell LIKE '[%]') FROM kept"
    ):
        cells = table.fetch("SELECT item, cell FROM kept WHERE cell IS NOT NULL")
        lists = [_parse_list(cell) for cell in cells["cell"].to_pylist()]
        table.database.register("lists", cells.append_column("tags", pa.array(lists)))
        source, listing, note = "lists", "tags::VARCHAR[]", "; tags in bracketed lists"
    elif separator := _separator(table, roles["tag"]):
        listing, note = (
            f"string_split(cell, {literal(separator)})",
            f"; tags parted by {separator!r}",
        )
    else:
        listing, note = "[cell]", "; one tag per cell"
    query = (
        f"SELECT item, trim(tag) AS tag FROM (SELECT item, unnest({listing}) AS tag "
        f"FROM {source}) WHERE trim(tag) NOT IN ('', '(no genres listed)')"
    )
    return table.fetch(query), note


def _value(table: OpenTable, query: str) -> Any:
    return table.fetch(query)[0][0].as_py()


def _parse_list(cell: str) -> list[str]:
    """A list as JSON or Python writes it, or just in brackets."""
    for parse in (json.loads, ast.literal_eval):
        try:
            return [str(tag) for tag in parse(cell) if tag is not None]
        except (ValueError, SyntaxError, TypeError):
            continue
    return cell[1:-1].split(",")


def _separator(table: OpenTable, column: str) -> str:
    """A comma or semicolon parts tags only if the column is a plural or each item has one row."""
    if table.file.tag_separator is not None:
        return table.file.tag_separator
    one_row_each = _value(table, "SELECT count(DISTINCT item) = count(*) FROM kept")
    marks = "|;," if one_row_each or plain(column) in _PLURALS else "|"
    if column.endswith(":token_seq"):  # RecBole parts by spaces, but for lists that have commas
        marks += " "
    query = "SELECT bool_or(contains(cell, '{}')) FROM kept"
    return next((mark for mark in marks if _value(table, query.format(mark))), "")


def _read_titles(table: OpenTable) -> pa.Table:
    query = "SELECT item, min(title) AS title FROM kept WHERE title IS NOT NULL GROUP BY item"
    found = table.fetch(f"{query} ORDER BY item")
    titles = pa.array(map(html.unescape, found["title"].to_pylist()), pa.string())
    return found.set_column(1, "title", titles)


def _read_genome(items: pa.Array, scores: TableFile, tags: TableFile, threads: int) -> pa.Table:
    with open_table(tags) as table:
        names = table.fetch(f"SELECT {_named(table, 'tagId', 'tag')} FROM source")
    with open_table(scores, threads) as table:
        table.database.register("names", names)
        table.database.register("wanted", pa.table({"id": items}))
        relevance = table.fetch(
            "SELECT movieId AS item, tag, relevance::FLOAT AS relevance "
            f"FROM (SELECT {_named(table, 'movieId', 'tagId', 'relevance')} FROM source) "
            "JOIN names USING (tagId) WHERE movieId IN (FROM wanted)"
        )
    if not len(relevance):
        raise InputError(f"{scores} matches no item: the genome needs MovieLens's movie ids.")
    return relevance


def _named(table: OpenTable, *names: str) -> str:
    for name in set(names) - set(table.names):
        raise InputError(f"{table.file} has no column {name!r}.")
    return ", ".join(map(identifier, names))
