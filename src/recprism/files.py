"""Reading and writing the files between stages: whole or not at all."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from recprism.errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces `path` if nothing fails."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{os.getpid()}-{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn any failure to read a stored file into a message that names it."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    try:
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:
        raise InputError(f"{path} is damaged ({error}). Delete it and run again.") from error


def check_format(path: Path, found: int, newest: int) -> None:
    if found > newest:
        raise InputError(f"{path} has format {found}, from a newer RecPrism. Upgrade to read it.")


def digest(content: Any) -> str:
    """A short hash of anything that JSON can hold, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    with reading(path):
        return json.loads(path.read_text(encoding="utf-8"))


def write_parquet(path: Path, table: pa.Table) -> None:
    import pyarrow.parquet as pq

    with atomic(path) as scratch:
        pq.write_table(table, scratch, write_page_checksum=True)


def read_parquet(path: Path) -> pa.Table:
    import pyarrow.parquet as pq

    with reading(path):
        return pq.ParquetFile(path, page_checksum_verification=True).read()


def read_indexed(path: Path) -> pd.DataFrame:
    """A Parquet file whose first column holds ids, as a frame indexed by them."""
    frame = read_parquet(path).to_pandas()
    return frame.set_index(frame.columns[0])


def read_pairs(path: Path, first: str, second: str) -> list[tuple[Any, Any]]:
    """Two columns of a Parquet file, row by row."""
    table = read_parquet(path)
    return list(zip(table[first].to_pylist(), table[second].to_pylist(), strict=True))
