"""Any table that a user has (CSV, TSV, Parquet, JSON Lines), read by DuckDB with ids as text."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pyarrow as pa
from xopen import xopen

from recprism.errors import InputError
from recprism.reading.columns import find_column, find_header, names_for, plain, telling_lines
from recprism.reading.table_file import TableFile
from recprism.reading.unpack import JSON, PARQUET, check_rows, unpack, wrong_encoding

_HEAD_ROWS = 200
_MAX_REJECTS = 100_000
_RECBOLE = (".inter", ".item", ".user")


def literal(text: object) -> str:
    """Text as an SQL string."""
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class OpenTable:
    """An open file, which queries see as `source`."""

    def __init__(self, file: TableFile, path: Path, database: duckdb.DuckDBPyConnection) -> None:
        self.file, self.path, self.database = file, path, database
        self.has_header = True
        self.examples: list[str] = []
        """The first filled cell of each column of delimited text."""
        self.format = ""
        if not path.stat().st_size:
            raise InputError(f"{file} is empty.")
        suffix = Path(path.name.removesuffix(".gz")).suffix
        scans = dict.fromkeys(JSON, self._scan_json) | dict.fromkeys(PARQUET, self._scan_parquet)
        source = database.sql(f"FROM {scans.get(suffix, self._scan_text)()}")
        source.create_view("source")
        self.types = dict(zip(source.columns, map(str, source.types), strict=True))
        self.names = list(self.types)

    def column(self, role: str) -> str | None:
        return find_column(self.file, self.names, role)

    def text(self, name: str) -> str:
        """SQL for a column as text without surrounding spaces, NULL where it is empty."""
        cell, kind = identifier(name), self.types[name]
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
        result = self.database.sql(query).to_arrow_table()
        if self.examples:
            self._check_rejects()
        return result

    def error(self, problem: str, *cells: object) -> InputError:
        """An error about the first row that holds these cells, with its line if it has one."""
        patterns = [
            re.compile(rf"(?<![\w.]){re.escape(str(cell))}(?![\w.])") for cell in cells if cell
        ]
        if self.format != "Parquet":
            with xopen(self.path, "rt", encoding="utf-8", errors="replace", threads=0) as lines:
                for number, line in enumerate(lines, 1):
                    if all(pattern.search(line) for pattern in patterns):
                        return InputError(f"{self.file}, line {number}: {problem}")
        return InputError(f"{self.file}: {problem}")

    def describe(self, roles: dict[str, str]) -> str:
        found = ", ".join(f"{role} = {name!r}" for role, name in roles.items())
        return f"{self.file}: {self.format}; {found}"

    def _scan_parquet(self) -> str:
        self.format = "Parquet"
        scan = f"read_parquet({literal(self.path)})"
        check_rows(self.file, self.database.sql(f"SELECT count(*) FROM {scan}").fetchall()[0][0])
        return scan

    def _scan_json(self) -> str:
        self.format = "JSON"
        names = [str(name) for name in self.file.columns.values()]
        if not self.file.member:  # a known source names all that is read of it
            names = self.database.sql(
                f"FROM read_json({literal(self.path)}, maximum_depth=1)"
            ).columns
        columns = ", ".join(f"{literal(name)}: 'VARCHAR'" for name in names)
        return f"read_json({literal(self.path)}, columns={{{columns}}})"

    def _scan_text(self) -> str:
        quote = "" if self.path.suffix in (".dat", *_RECBOLE) else '"'
        dialect = f"header=false, comment='', quote={literal(quote)}, escape={literal(quote)}"
        with self.path.open(encoding="utf-8-sig") as text:
            lines = list(islice(text, _HEAD_ROWS))
        if lines and lines[0].count("\0") > 1:
            raise wrong_encoding(self.file)
        if not any(re.search(r"\w", line) for line in lines):
            raise InputError(f"{self.file} is empty.")
        delimiter = self._delimiter(lines, dialect)
        reader = csv.reader(
            (line.replace(delimiter, "\x1f") for line in lines),
            delimiter="\x1f",
            quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
            skipinitialspace=True,
        )
        rows, ends = [], [0]
        for row in reader:
            rows.append([cell.replace("\x1f", delimiter).strip() for cell in row])
            ends.append(reader.line_num)
        start, self.has_header = find_header(self.file, rows)
        alike = [row for row in rows[start:] if len(row) == len(rows[start])]
        self.examples = [next(filter(None, cells), "") for cells in zip(*alike, strict=True)]
        self.format = f"text parted by {delimiter!r}, " + (
            f"header on line {ends[start] + 1}"
            if self.has_header
            else f"no header, first row on line {ends[start] + 1}"
        )
        names = _distinct(rows[start] if self.has_header else [""] * len(rows[start]))
        columns = ", ".join(f"{literal(name)}: 'VARCHAR'" for name in names)
        return (
            f"read_csv({literal(self.path)}, auto_detect=false, delim={literal(delimiter)}, "
            f"{dialect}, skip={ends[start + self.has_header]}, columns={{{columns}}}, "
            f"store_rejects=true, rejects_limit={_MAX_REJECTS})"
        )

    def _delimiter(self, lines: list[str], dialect: str) -> str:
        if self.file.delimiter:
            return self.file.delimiter
        if self.path.suffix == ".dat" and "::" in lines[0]:
            return "::"
        head = self.path.with_name("head.csv")
        head.write_text("".join(telling_lines(self.file, lines)), encoding="utf-8")
        options = f"{dialect}, null_padding=true, strict_mode=false, all_varchar=true"
        sniffed = self.database.sql(f"SELECT Delimiter FROM sniff_csv({literal(head)}, {options})")
        return sniffed.fetchall()[0][0]

    def _check_rejects(self) -> None:
        rejects = self.database.sql(
            "SELECT line, csv_line, error_type FROM reject_errors ORDER BY line"
        ).fetchall()
        for count, (line, content, kind) in enumerate(rejects, 1):
            if re.search(r"\w", content) or count == _MAX_REJECTS:
                expected = f"the table has {len(self.names)}; read as {self.format}"
                raise InputError(
                    f"{self.file}, line {line}: {kind.lower()} in {content.strip()[:80]!r} "
                    f"({expected})."
                )


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, str] = {}
    for position, cell in enumerate(header, 1):
        name = cell or f"column{position}"
        while name.casefold() in names:
            name += "_"
        names[name.casefold()] = name
    return list(names.values())


@contextmanager
def open_table(file: TableFile, threads: int = 1) -> Iterator[OpenTable]:
    """Open a table; whatever goes wrong in reading it becomes a message that names it."""
    with TemporaryDirectory(prefix="recprism-") as folder:
        path = unpack(file, Path(folder))
        options = {"threads": threads, "temp_directory": folder, "autoinstall_known_extensions": 0}
        try:
            with duckdb.connect(config={key: str(value) for key, value in options.items()}) as db:
                db.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
                yield OpenTable(file, path, db)
        except duckdb.OutOfMemoryException:
            raise
        except (duckdb.Error, csv.Error, OSError) as error:
            cause = str(error).replace(str(path), file.path).split("\n")[0]
            raise InputError(f"{file} cannot be read: {cause}") from error


def read_table(path: Path) -> pa.Table:
    """All columns and non-blank rows. Cells are text, but for Parquet's columns other than ids.

    Columns with no name are called `column1`, `column2` and so on, by their position.
    """
    with open_table(TableFile(str(path))) as table:
        ids = names_for("user", "item") | {"id"}
        cells = ", ".join(
            f"{table.text(name) if kind == 'VARCHAR' or plain(name) in ids else identifier(name)} "
            f"AS {identifier(name)}"
            for name, kind in table.types.items()
        )
        filled = " OR ".join(f"{identifier(name)} IS NOT NULL" for name in table.names)
        return table.fetch(f"FROM (SELECT {cells} FROM source) WHERE {filled}")
