"""From a file as it comes, compressed or inside archives, to plain UTF-8 bytes on disk."""

import ast
import io
import json
import re
import tarfile
import zipfile
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from xopen import xopen

from recprism.errors import InputError
from recprism.reading.table_file import TableFile

MAX_ROWS = 200_000_000
MAX_BYTES = 64 * 2**30
_BLOCK = 2**20
_COMPRESSIONS = {".gz", ".bz2", ".xz", ".zst", ".zip"}
JSON, PARQUET = (".json", ".jsonl", ".ndjson"), (".parquet", ".pq")
_TARS = (".tar", ".tar.gz", ".tgz")
_WEB_PAGE = re.compile(rb"(?i)\W*<(!doctype|!--|html|head|body|script|meta|\?xml)")


def unpack(file: TableFile, folder: Path) -> Path:
    """The table as a file in `folder`, with its format's suffix and a name that is safe in SQL."""
    path = Path(file.path)
    if not path.is_file():
        raise InputError(f"{path} {'is a folder' if path.is_dir() else 'does not exist'}.")
    if is_web_page(path):
        raise InputError(f"{path} is a web page, not data. Delete it and get the file again.")
    try:
        with ExitStack() as stack:
            name, stream = _descend(file, path.name, stack.enter_context(path.open("rb")), stack)
            return _store(file, name, stream, folder)
    except UnicodeError as error:
        raise wrong_encoding(file) from error
    except InputError:
        raise
    except Exception as error:
        # Each decompressor has errors of its own; only the system's carry an error number.
        if getattr(error, "errno", None):
            raise
        raise InputError(f"{file} is truncated or damaged ({error}). Get it again.") from error


def _store(file: TableFile, name: str, stream: IO[bytes], folder: Path) -> Path:
    """A link to the file if DuckDB can read it as it is, and otherwise a plain copy."""
    suffixes = Path(name.lower()).suffixes
    suffix = next((s for s in reversed(suffixes) if s not in _COMPRESSIONS), "")
    if suffix in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{file} is a workbook. Save the sheet as CSV.")
    path, plain = Path(file.path), folder / f"table{suffix if suffix[1:].isalnum() else ''}"
    size = path.stat().st_size if name == path.name else 0  # unknown inside an archive
    can_link = size and _is_ready(file, suffix)
    if can_link and suffixes[-1] == suffix:
        _check_size(file, size, stream.read(_BLOCK) if suffix in JSON else b"")
    else:
        with xopen(stream, "rb", threads=0) as source:
            blocks = _within_limits(file, _blocks(file, source, suffix), suffix, size)
            if not (can_link and suffix in JSON and suffixes[-1] == ".gz"):
                with plain.open("wb") as target:
                    target.writelines(blocks)
                return plain
            # DuckDB streams gzipped JSON itself, but checks neither its size nor its checksum.
            deque(blocks, maxlen=0)
            plain = plain.with_name(f"{plain.name}.gz")
    plain.symlink_to(path.resolve())
    return plain


def is_web_page(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_WEB_PAGE.match(file.read(200)))


def wrong_encoding(file: TableFile) -> InputError:
    return InputError(
        f"{file} is not {file.encoding} text. Save it as UTF-8, or give its encoding, as in "
        f"{file.given_as('encoding: cp1252')}. Excel writes cp1252 or utf-16."
    )


def _is_ready(file: TableFile, suffix: str) -> bool:
    """Whether DuckDB takes the bytes as they are. It refuses CSV with mixed line ends."""
    is_json = suffix in JSON and file.encoding == "utf-8" and not file.python_literals
    return is_json or suffix in PARQUET


def _descend(file: TableFile, name: str, stream: Any, stack: ExitStack) -> tuple[str, Any]:
    """Open archives within archives until the table is reached."""
    if name.lower().endswith(".zip"):
        archive = stack.enter_context(zipfile.ZipFile(stream))
        names = [entry for entry in archive.namelist() if _is_content(entry)]
        for entry in names:
            if _is_wanted(file, entry) or (len(names) == 1 and not file.member):
                return _descend(file, entry, stack.enter_context(archive.open(entry)), stack)
    elif name.lower().endswith(_TARS):
        names = []
        unpacked = stack.enter_context(xopen(stream, "rb", threads=0))
        tar = stack.enter_context(tarfile.open(fileobj=unpacked, mode="r:"))  # noqa: SIM115
        for info in tar:
            if info.isfile() and _is_content(info.name):
                if _is_wanted(file, info.name):
                    return info.name, tar.extractfile(info)
                names.append(info.name)
    else:
        return name, stream
    choose = f"so choose one with {file.given_as('member: NAME')}"
    advice = f"not {file.member}" if file.member else choose
    raise InputError(f"{file.path} holds {', '.join(names[:8]) or 'nothing'}, {advice}.")


def _is_content(entry: str) -> bool:
    hidden = entry.startswith("__MACOSX/") or PurePosixPath(entry).name.startswith(".")
    return not hidden and not entry.endswith("/")


def _is_wanted(file: TableFile, entry: str) -> bool:
    return file.member in (entry, PurePosixPath(entry).name) or entry.endswith(_TARS)


def _within_limits(
    file: TableFile, blocks: Iterator[bytes], suffix: str, least: int
) -> Iterator[bytes]:
    sample, size = b"", 0
    for count, block in enumerate(blocks):
        sample = sample or block
        if not count and suffix not in PARQUET and block[:80].count(b"\0") > 1:
            raise wrong_encoding(file)
        if count % 256 == 0 and suffix not in PARQUET:
            _check_size(file, max(least, size), sample)
        size += len(block)
        yield block


def _blocks(file: TableFile, stream: IO[bytes], suffix: str) -> Iterator[bytes]:
    if _is_ready(file, suffix):
        yield from iter(partial(stream.read, _BLOCK), b"")
        return
    text = io.TextIOWrapper(stream, file.encoding)
    if file.python_literals:
        yield from (
            f"{json.dumps(ast.literal_eval(line))}\n".encode() for line in text if line.strip()
        )
    else:
        yield from map(str.encode, iter(partial(text.read, _BLOCK), ""))


def _check_size(file: TableFile, size: int, sample: bytes) -> None:
    """Refuse a table from its size and the length of its first lines, before reading it."""
    check_rows(file, size * sample.count(b"\n") // max(len(sample), 1))
    if size > MAX_BYTES:
        raise InputError(f"{file} unpacks to over {MAX_BYTES // 2**30} GiB, which is the limit.")


def check_rows(file: TableFile, rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(
            f"{file} has about {rows:,} rows or more, and the limit is {MAX_ROWS:,}. "
            "Take a sample of its users."
        )
