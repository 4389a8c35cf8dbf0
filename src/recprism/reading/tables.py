"""Any table that a user has, in a file or in memory, read by DuckDB with ids as text."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from recprism.errors import InputError
from recprism.reading import json_files
from recprism.reading.columns import distinct_names, find_column
from recprism.reading.delimited import MAX_REJECTS, DelimitedText, literal, read_lists
from recprism.reading.dialect import HEAD_ROWS
from recprism.reading.table_file import TableFile, TableInMemory
from recprism.reading.unpack import JSON, PARQUET, check_rows, unpack, wrong_encoding

_JSON_OPTIONS = f"hive_partitioning=false, maximum_object_size={2**25}"
_NO_TEXT = pa.nulls(1, pa.string())[0]


class OpenTable:
    """An open table. Queries see it as `source`, and name its columns through `text`."""

    def __init__(self, file: TableFile, folder: Path, database: duckdb.DuckDBPyConnection) -> None:
        self.file, self.database = file, database
        self.has_header = True
        self.delimited: DelimitedText | None = None
        self._loaded: pa.Table | None = None
        self._is_mended = False
        self._kept: np.ndarray | None = None
        self.path = folder if isinstance(file, TableInMemory) else unpack(file, folder)
        suffix = Path(self.path.name.removesuffix(".gz")).suffix
        if isinstance(file, TableInMemory):
            self._open_content(file.content, "in memory")
        elif not self.path.stat().st_size:
            raise InputError(f"{file} is empty.")
        elif suffix in PARQUET:
            self._open_parquet()
        elif suffix in JSON:
            self._open_json()
        elif file.layout == "lists":
            self._open_content(read_lists(file, self.path), "an id and its list on each line")
        else:
            self.delimited = text = DelimitedText(file, self.path)
            self.format, self.has_header = text.format, text.has_header
            self._show(text.scan(), text.header)

    def column(self, role: str, is_needed: bool = False) -> str | None:
        if is_needed and not find_column(self.file, self.names, role):
            self.find_late_keys()
        return find_column(self.file, self.names, role)

    def find_late_keys(self) -> None:
        """A JSON key may first appear below the rows that were sampled."""
        if self.format == "JSON" and not self.file.known_keys:
            self._open_records(sample=-1)

    def head(self, name: str) -> list[str]:
        """The filled cells of a column's first rows."""
        if self.delimited:
            place = self.names.index(name)
            return [row[place] for row in self.delimited.head if row[place]]
        cells = self.fetch(f"SELECT {self.text(name)} FROM source LIMIT {HEAD_ROWS}")[0]
        return cells.drop_null().to_pylist()

    def text(self, name: str) -> str:
        """SQL for a column as text without surrounding spaces, NULL where it is empty."""
        place = self.names.index(name)
        cell, kind = f"c{place}", self._types[place]
        if kind in ("DOUBLE", "FLOAT"):  # pandas turns whole ids into floats beside a gap
            return f"nullif(regexp_replace({cell}::VARCHAR, '\\.0$', ''), 'nan')"
        if kind.endswith("]"):
            return f"to_json({cell})::VARCHAR"
        cell = f"{cell}::VARCHAR"
        # Trimming costs as much as parsing, and ASCII without a space needs none.
        is_clean = f"strlen({cell}) = length({cell}) AND NOT contains({cell}, ' ')"
        return f"nullif(if({is_clean}, {cell}, trim(nfc_normalize({cell}))), '')"

    def fetch(self, query: str) -> pa.Table:
        """Run a query. A line that DuckDB could not split is an error, unless it is blank."""
        try:
            relation = self.database.sql(query)
            result = pa.table({}) if relation is None else relation.to_arrow_table()
        except duckdb.InvalidInputException as error:
            can_mend = self.format == "JSON" and re.search("surrogate|BOM", str(error))
            if self._is_mended or not can_mend:
                raise
            json_files.mend_characters(self.path)
            self._is_mended = True
            return self.fetch(query)
        if self.delimited:
            rejects = "SELECT line, csv_line, error_type FROM reject_errors ORDER BY line"
            for count, reject in enumerate(self.database.sql(rejects).fetchall(), 1):
                if re.search(r"[\w\\]", reject[1]) or count == MAX_REJECTS:
                    raise self.delimited.rejection(*reject)
        return result

    def fetch_all(self) -> pa.Table:
        """All columns, with text trimmed, of the rows that are not blank.

        Arrow does the trimming, as an SQL expression for each column is slow in a wide table.
        """
        self.find_late_keys()
        whole = self._loaded if self._loaded is not None else self.fetch("FROM source")
        columns = [trimmed(cells) for cells in whole.columns]
        filled = np.zeros(len(whole), bool)
        for cells in columns:
            filled |= cells.is_valid().to_numpy()
        if self.delimited:  # files that were joined repeat their header
            ends = [pc.equal(columns[place], self.names[place]) for place in (0, -1)]
            filled &= ~pc.and_(*ends).fill_null(False).to_numpy()
        whole = pa.table(columns, self.names)
        return whole if filled.all() else self.take(whole, np.flatnonzero(filled))

    def take(self, rows: pa.Table, indices: np.ndarray) -> pa.Table:
        """Some of the fetched rows. From now on, `place` and `error` count in these."""
        self._kept = indices if self._kept is None else self._kept[indices]
        return rows.take(indices)

    def place(self, row: int | np.integer) -> str:
        """Where the user finds the fetched row that has this index."""
        row = int(row if self._kept is None else self._kept[row])
        if self.delimited:
            return f"{self.file}, line {self.delimited.line_of(row)}"
        line = json_files.line_of(self.path, row) if self.format == "JSON" else None
        return f"{self.file}, line {line}" if line else f"{self.file}, row {row + 1}"

    def error(self, problem: str, row: int | np.integer) -> InputError:
        return InputError(f"{self.place(row)}: {problem}")

    def describe(self, roles: dict[str, str], rows: pa.Table) -> str:
        """How the table was read, with each role's column and its first values in `rows`."""
        found = []
        for role, name in roles.items():
            cells = rows[role][:HEAD_ROWS].drop_null().unique()[:3].to_pylist()
            examples = ", ".join(repr(cell[:40]) for cell in cells)
            found.append(f"{role} = {name!r}" + (f" ({examples})" if cells else ""))
        return f"{self.file}: {self.format}; {', '.join(found)}"

    def _show(self, scan: str, header: list[str]) -> None:
        """Columns go by position in SQL, so that no name of the user's is ever part of a query."""
        self.names = distinct_names(header)
        places = ", ".join(f"c{place}" for place in range(len(header)))
        self.database.execute(f"CREATE OR REPLACE VIEW source({places}) AS FROM {scan}")
        is_text = self.delimited or self.format == "JSON"
        kinds = ["VARCHAR"] * len(header) if is_text else self.database.sql("FROM source").types
        self._types = list(map(str, kinds))

    def _open_content(self, content: object, format: str) -> None:
        from recprism.reading.frames import to_arrow

        self.format, self._loaded = format, to_arrow(self.file, content)
        header = self._loaded.column_names
        if not header:
            raise InputError(f"{self.file} is empty.")
        check_rows(self.file, len(self._loaded))
        self.has_header = any(header)
        places = [f"c{place}" for place in range(len(header))]
        self.database.register("loaded", self._loaded.rename_columns(places))
        self._show("loaded", header)

    def _open_parquet(self) -> None:
        self.format = "Parquet"
        check_rows(self.file, pq.read_metadata(self.path).num_rows)
        scan = f"read_parquet({literal(self.path)}, hive_partitioning=false)"
        self._show(scan, self.database.sql(f"FROM {scan}").columns)

    def _open_json(self) -> None:
        self.format = "JSON"
        if self.file.known_keys:
            self._show_keys(list(self.file.columns.values()))
        elif (content := json_files.single_object(self.file, self.path)) is not None:
            self._open_content(content, "one JSON object")
        else:
            self._open_records(sample=20_000)
            if not {str(name) for name in self.file.columns.values()} <= set(self.names):
                self.find_late_keys()

    def _open_records(self, sample: int) -> None:
        options = f"{_JSON_OPTIONS}, maximum_depth=1, sample_size={sample}"
        options += ", field_appearance_threshold=0, map_inference_threshold=-1"
        keys = self.fetch(f"DESCRIBE FROM read_json({literal(self.path)}, {options})")[0]
        if keys.to_pylist() == ["json"]:
            raise InputError(
                f"{self.file} holds JSON with no column names. Save one object for each row."
            )
        self._show_keys(keys.to_pylist())

    def _show_keys(self, keys: list[str]) -> None:
        columns = ", ".join(f"{literal(key)}: 'VARCHAR'" for key in keys)
        self._show(f"read_json({literal(self.path)}, {_JSON_OPTIONS}, columns={{{columns}}})", keys)


def trimmed(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Text without surrounding spaces, and null where it is empty. Other types stay."""
    if cells.type not in (pa.string(), pa.large_string(), pa.string_view()):
        return cells
    cells = pc.utf8_trim_whitespace(cells.cast(pa.string()))
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.utf8_normalize(cells, "NFC")
    return pc.if_else(pc.utf8_length(cells).cast(pa.bool_()), cells, _NO_TEXT)


@contextmanager
def open_table(file: TableFile, threads: int = 1) -> Iterator[OpenTable]:
    """Open a table; whatever goes wrong in reading it becomes a message that names it."""
    with TemporaryDirectory(prefix="recprism-") as folder:
        options = {"threads": threads, "temp_directory": folder, "autoinstall_known_extensions": 0}
        with duckdb.connect(config={key: str(value) for key, value in options.items()}) as db:
            db.execute("SET TimeZone = 'UTC'")
            # In a notebook without ipywidgets the bar is already off, and setting it raises.
            if db.sql("SELECT current_setting('enable_progress_bar')").fetchall() == [(True,)]:
                db.execute("SET enable_progress_bar = false")
            try:
                yield OpenTable(file, Path(folder), db)
            except duckdb.OutOfMemoryException:
                raise
            except UnicodeError as error:
                raise wrong_encoding(file) from error
            except (duckdb.Error, csv.Error, pa.ArrowInvalid, PermissionError) as error:
                cause = re.sub(rf"{re.escape(folder)}[\w/.]*", lambda _: file.path, str(error))
                raise InputError(f"{file} cannot be read: {cause.splitlines()[0]}") from error
