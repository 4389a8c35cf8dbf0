"""Checksums of files, so that a job reruns when their content changes and only then."""

import hashlib
from contextlib import suppress
from pathlib import Path

from recprism.files import digest, write_text

_REMEMBERED = Path(".snakemake/checksums")
_QUICK_TO_HASH = 2**20


def file_checksum(path: Path) -> str:
    """A file's SHA-256. That of a large file is remembered until the file is written again."""
    status = path.stat()
    if status.st_size < _QUICK_TO_HASH:
        return _sha256(path)
    identity = [str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    remembered = _REMEMBERED / digest(identity)
    if remembered.exists():
        return remembered.read_text()
    checksum = _sha256(path)
    with suppress(OSError):
        write_text(remembered, checksum)
    return checksum


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
