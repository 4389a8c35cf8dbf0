"""Tags that come as ids, with a table of their names."""

import pyarrow as pa
import pyarrow.compute as pc

from recprism.errors import InputError
from recprism.reading.cells import is_missing
from recprism.reading.columns import missing_column, plain
from recprism.reading.table_file import TableFile
from recprism.reading.tables import OpenTable, open_table


def with_names(tags: pa.Table, file: TableFile, tagged: TableFile) -> pa.Table:
    """Replace the ids in `tags`, which were read from `tagged`, by their names in `file`."""
    with open_table(file) as table:
        ids, names = map(table.text, _columns(table))
        known = table.fetch(f"SELECT DISTINCT {ids} AS id, {names} AS name FROM source")
    if len(known["id"].unique()) < len(known):
        raise InputError(f"{file} has several names for one id.")
    places = pc.index_in(tags["tag"], known["id"].combine_chunks())
    if places.null_count:
        unknown = tags["tag"].filter(places.is_null()).unique()
        raise InputError(
            f"{file} has no name for {len(unknown):,} tags of {tagged}, such as "
            f"{unknown[:3].to_pylist()}. Its ids begin {known['id'][:3].to_pylist()}."
        )
    tags = tags.set_column(1, "tag", known["name"].take(places))
    return tags.filter(~is_missing(tags["tag"]))


def _columns(table: OpenTable) -> tuple[str, str]:
    """The ids' column and the names'. In a table of two columns, the ids come first."""
    usual = (name for name in table.names if plain(name).endswith("id"))
    ids = table.column("tag_id") or next(usual, table.names[0])
    others = [name for name in table.names if name != ids]
    names = others[0] if len(others) == 1 else table.column("tag")
    if names in (None, ids):
        names = table.column("title")
    if not names:
        raise missing_column(table.file, table.names, "tag")
    return ids, names
