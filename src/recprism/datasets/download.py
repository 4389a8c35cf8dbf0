"""Fetching a published file, whole or not at all."""

import gzip
import hashlib
import shutil
import time
import zipfile
import zlib
from pathlib import Path

import requests
from tqdm import tqdm
from urllib3.exceptions import HTTPError

from recprism.errors import InputError
from recprism.files import atomic
from recprism.reading.unpack import is_web_page

RETRIES = 3
_BLOCK = 2**20
_GZIP = b"\x1f\x8b"
_TIMEOUT = 60


def download(target: Path, url: str, checksum: str | None = None, by_hand: bool = False) -> None:
    """Fetch `url` to `target`, unless that exists."""
    if target.exists():
        return
    advice = (
        f"Get {target.name} from {url} and put it at {target.absolute()}, "
        "or give your own copy as the dataset's `path:`."
    )
    if by_hand:
        raise InputError(f"{target.name} is given out only to those who accept its terms. {advice}")
    for attempt in range(RETRIES + 1):
        time.sleep(attempt)
        try:
            with atomic(target) as scratch:
                is_whole = _fetch(url, scratch, target.name)
                _check(scratch, target.suffix, checksum, is_whole)
            return
        except (OSError, ValueError, EOFError, HTTPError, zlib.error) as error:
            if attempt == RETRIES:
                raise InputError(f"The download failed ({error}). {advice}") from error


def _fetch(url: str, path: Path, name: str) -> bool:
    """Store the file, and say whether the transfer itself shows that it arrived whole."""
    plain = {"Accept-Encoding": "identity"}
    with requests.get(url, headers=plain, stream=True, timeout=_TIMEOUT) as response:
        response.raise_for_status()
        headers = response.headers
        size = int(headers.get("Content-Length", 0)) or None
        with path.open("wb") as file, tqdm.wrapattr(file, "write", size, desc=name) as counted:
            for block in response.raw.stream(_BLOCK, decode_content=False):
                counted.write(block)
    if "gzip" in headers.get("Content-Encoding", ""):
        # Some servers say this of any .gz file, and others pack the file once more.
        with gzip.open(path) as packed:
            is_wrapped = not name.endswith(".gz") or packed.read(2) == _GZIP
        if is_wrapped:
            with atomic(path) as inner, gzip.open(path) as packed, inner.open("wb") as file:
                shutil.copyfileobj(packed, file)
            return True
    return bool(size) or "chunked" in headers.get("Transfer-Encoding", "")


def _check(path: Path, suffix: str, checksum: str | None, is_whole: bool) -> None:
    if is_web_page(path):
        raise ValueError("the server sent a web page in place of the file")
    if not path.stat().st_size:
        raise ValueError("the server sent an empty file")
    if checksum:
        method, expected = checksum.split(":")
        with path.open("rb") as file:
            if hashlib.file_digest(file, method).hexdigest() != expected:
                raise ValueError(
                    f"its {method} checksum is not the publisher's; "
                    "set `checksums: false` if a mirror has repacked it"
                )
    elif suffix == ".zip":
        if not zipfile.is_zipfile(path):
            raise ValueError("it is not a whole zip archive")
    elif suffix == ".gz":
        with gzip.open(path) as packed:
            while packed.read(_BLOCK) and not is_whole:
                pass
    elif not is_whole:
        raise ValueError("the server did not give its length, so it may have been cut short")
