"""What is known of the items: their tags, titles and relevance in the tag genome."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recprism.errors import InputError
from recprism.interactions.matrices import encode, indicator
from recprism.items.spelling import TagList, merge_spellings
from recprism.items.tag_cells import read_tags
from recprism.items.tag_names import with_names
from recprism.reading.cells import matching
from recprism.reading.columns import missing_column, plain
from recprism.reading.delimited import lists_advice, literal
from recprism.reading.ids import ROUNDED, refuse_respelt
from recprism.reading.settings import as_table
from recprism.reading.table_file import TableFile
from recprism.reading.tables import OpenTable, open_table
from recprism.sheets import Sheet

_ML_100K_GENRES = (
    "Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy Film-Noir Horror "
    "Musical Mystery Romance Sci-Fi Thriller War Western"
)
_FLAGS = ", ".join(
    f"if(c{place} = '1', {literal(genre)}, NULL)"
    for place, genre in enumerate(_ML_100K_GENRES.split(), 6)
)
_ROLES = ("item", "tag", "title")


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
    tag_names: TableFile | None = None,
) -> ItemMetadata:
    """All that the files say of these items. Without titles elsewhere, the tag files' are used.

    With `tag_names`, the last of the tag files holds ids of tags.
    """
    metadata, written = ItemMetadata(), []
    for file in [*tag_files, *(file for file in title_files if file not in tag_files)]:
        with open_table(file, threads) as table:
            roles = _find_roles(table, "tag" if file in tag_files else "title")
            if file not in tag_files:
                roles.pop("tag", None)
            reading = _keep_rows_of(table, items, roles)
            if file in tag_files:
                tags, note = read_tags(table, roles["tag"])
                if tag_names and file is tag_files[-1]:
                    tags, note = with_names(tags, tag_names, file), f"{note}; named by {tag_names}"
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


def read_item_tags(tags: Any, items: Sequence[str], listed: TagList | None = None) -> ItemMetadata:
    """The tags of these items, from a path, a data frame or a mapping, with or without settings."""
    return read_metadata(pa.array(items, pa.string()), [as_table(tags, "tags")], listed=listed)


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
    ids = next((name for name in table.names if plain(name) == "id"), None)
    fallbacks = {"item": ids} if table.has_header else _roles_by_place(table, wanted)
    found = {role: table.column(role, role == wanted) or fallbacks.get(role) for role in _ROLES}
    for role in ("item", wanted):
        if not found[role]:
            error = missing_column(table.file, table.names, role)
            raise error if table.has_header else InputError(f"{error} {lists_advice(table.file)}")
    return {role: name for role, name in found.items() if name}


def _roles_by_place(table: OpenTable, wanted: str) -> dict[str, str | None]:
    """Without a header, only two columns and MovieLens's files have a known order."""
    orders: dict[int, tuple[str, ...]] = {2: ("item", wanted)}
    if table.path.suffix == ".dat":
        orders |= {3: ("item", "title", "tag"), 4: ("user", "item", "tag", "timestamp")}
    usual = ("item", wanted) if table.file.tag_layout else ("item",)
    return dict(zip(orders.get(len(table.names), usual), table.names, strict=False))


def _keep_rows_of(table: OpenTable, items: pa.Array, roles: dict[str, str]) -> str:
    """Store the rows about these items as `kept` (item, cell, title); say how they were read."""
    table.database.register("wanted", pa.table({"id": items}))
    item, cell, title = (table.text(roles[role]) if role in roles else "NULL" for role in _ROLES)
    if table.file.tag_layout == "ml-100k":
        cell = f"concat_ws('|', {_FLAGS})"
    table.fetch(
        f"CREATE TABLE every AS SELECT item, used, "
        f"if(used IS NOT false, {cell}::VARCHAR, NULL) AS cell, "
        f"if(used, {title}::VARCHAR, NULL) AS title "
        f"FROM (SELECT *, {item} AS item, {item} IN (FROM wanted) AS used FROM source)"
    )
    table.database.execute("CREATE VIEW kept AS SELECT item, cell, title FROM every WHERE used")
    found = table.fetch("SELECT item, used, item IS NULL AND cell IS NOT NULL AS lost FROM every")
    if (row := found["lost"].index(True).as_py()) >= 0 and not table.file.known_keys:
        raise table.error(f"this row has tags, but no item in column {roles['item']!r}.", row)
    ids, used = found["item"].unique().drop_null(), pc.sum(found["used"]).as_py()
    refuse_respelt("item", items.to_pylist(), "the interactions", ids.to_pylist(), table.file)
    if len(rounded := ids.filter(matching(ids, ROUNDED))):
        problem = (
            f"the id {rounded[0].as_py()!r} has been rounded as a number. Save the ids as text."
        )
        raise table.error(problem, found["item"].index(rounded[0]).as_py())
    if not used:
        raise InputError(
            f"{table.file} matches no item. Its column {roles['item']!r} has ids such as "
            f"{ids[:3].to_pylist()}, and the interactions {items[:3].to_pylist()}."
        )
    reading = table.describe(roles, table.fetch("SELECT *, cell AS tag FROM kept LIMIT 99"))
    return f"{reading}; {used:,} of {len(found):,} rows are about the dataset's items"


def _read_titles(table: OpenTable) -> pa.Table:
    query = "SELECT item, min(title) AS title FROM kept WHERE title != '\\N' GROUP BY item"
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
    return ", ".join(f"c{table.names.index(name)} AS {name}" for name in names)
