"""Each fault of a download, against a server on the loopback address."""

import gzip
import os
from http.server import SimpleHTTPRequestHandler

import pytest

from recprism.datasets.download import download
from recprism.datasets.plan import DatasetPlan
from recprism.datasets.settings import DatasetSettings
from recprism.errors import InputError
from tests.data.raw_formats import serving

TABLE = b"".join(b"u%d,i%d\n" % (n, n) for n in range(500))
PACKED = gzip.compress(TABLE)
ENCODED = {"Content-Encoding": "gzip"}
CHUNKED = {"Transfer-Encoding": "chunked"}
CHUNK = b"%x\r\n%b\r\n" % (len(TABLE), TABLE)


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)

    def fetched(name, body, headers=(), with_length=True):
        class Handler(SimpleHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                length = {"Content-Length": len(body)} if with_length else {}
                for header in (length | dict(headers)).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body)

        with serving(tmp_path, Handler) as server:
            download(tmp_path / name, f"{server.url}/{name}")
        return (tmp_path / name).read_bytes()

    return fetched


@pytest.mark.parametrize(
    ("name", "body", "with_length", "message"),
    [
        ("r.csv", b"\n<!DOCTYPE html><title>Sign in</title>", True, "a web page"),
        ("r.json.gz", b"<html>Quota exceeded</html>", True, "a web page"),
        ("r.json.gz", b"Not found", True, "Not a gzipped file"),
        ("r.csv", TABLE[: TABLE.index(b"u250")], False, "cut short"),
        ("r.csv.gz", PACKED[:-50], False, "ended before"),
        ("r.zip", b"PK\3\4" + TABLE, False, "not a whole zip"),
        ("r.csv", b"", True, "empty"),
    ],
)
def test_what_is_not_the_whole_file_is_not_kept(name, body, with_length, message, fetch, tmp_path):
    with pytest.raises(InputError, match=message):
        fetch(name, body, with_length=with_length)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "body", "headers", "with_length", "stored"),
    [
        ("r.csv.gz", PACKED, ENCODED, True, PACKED),
        ("r.csv.gz", gzip.compress(PACKED), ENCODED, True, PACKED),
        ("r.csv.gz", PACKED, {}, False, PACKED),
        ("r.csv", PACKED, ENCODED, False, TABLE),
        ("r.csv", CHUNK + b"0\r\n\r\n", CHUNKED, False, TABLE),
    ],
    ids=["labelled", "packed twice", "no length", "packed for the transfer", "in chunks"],
)
def test_the_file_is_stored_as_it_was_published(name, body, headers, with_length, stored, fetch):
    assert fetch(name, body, headers, with_length) == stored


@pytest.mark.parametrize(
    ("body", "headers"),
    [(CHUNK, CHUNKED), (TABLE[:99], {"Content-Length": len(TABLE)}), (PACKED[:-9], ENCODED)],
    ids=["no last chunk", "shorter than stated", "packed and cut"],
)
def test_a_transfer_that_breaks_off_is_not_kept(body, headers, fetch, tmp_path):
    with pytest.raises(InputError, match="The download failed"):
        fetch("r.csv", body, headers, with_length=False)
    assert not list(tmp_path.iterdir())


def test_others_may_read_a_download(fetch, tmp_path):
    before = os.umask(0o022)
    try:
        fetch("r.csv", TABLE)
    finally:
        os.umask(before)
    assert (tmp_path / "r.csv").stat().st_mode & 0o777 == 0o644


@pytest.mark.parametrize("source", ["ml-1m", "ml-25m", "ml-32m"])
def test_a_mirror_is_held_to_the_publishers_checksum(source, tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    (tmp_path / f"{source}.zip").write_bytes(TABLE)
    with serving(tmp_path) as server:
        (origin,) = DatasetPlan(
            DatasetSettings(source=source, mirror=server.url)
        ).downloads.values()
        with pytest.raises(InputError, match="checksums: false"):
            download(tmp_path / "fetched.zip", origin.url, origin.checksum)
