import csv
import gzip
import json
import re
import tarfile
import zipfile
from collections import Counter
from dataclasses import asdict
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from recprism.datasets.download import download
from recprism.datasets.plan import DatasetPlan
from recprism.datasets.settings import DatasetSettings
from recprism.errors import InputError
from recprism.study.config import StudySettings
from tests.data.raw_formats import GENRES, serving
from tests.data.stages import prepare, rows_of

SOURCES = [
    *("ml-100k", "ml-1m", "ml-10m", "ml-20m", "yelp", "goodreads-children"),
    *("amazon-cd", "amazon-video-games", "amazon-2014/Books", "amazon-2023/Books"),
]


@pytest.mark.parametrize("source", SOURCES)
def test_each_raw_format_gives_what_was_written(source, published, mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    world, settings = published[1], {"source": source, "mirror": mirror.url, "split": "temporal"}
    for path, origin in DatasetPlan(DatasetSettings(**settings)).downloads.items():
        download(Path(path), **asdict(origin))
    data = prepare(**settings)
    assert rows_of(data.pairs) == [(str(u), str(i), t) for u, i, _, t in sorted(world.ratings)]
    assert dict(rows_of(data.metadata.titles)) == {str(i): world.title(i) for i in world.items}
    names = set(data.factors().table.column_names)
    assert {name.replace("humor", "Comedy") for name in names} == {"user", *GENRES}


def test_the_genome_replaces_the_genres(published):
    folder = published[0]
    settings = {"path": folder, "genome": folder / "ml-20m.zip", "factors": {"clusters": 4}}
    factors = prepare(source="ml-1m", **settings).factors().report["factors"]
    assert {frozenset(factor["tags"]) for factor in factors if factor["kept"]} == {
        frozenset(f"{genre.lower()} {n}" for n in range(6)) for genre in GENRES
    }


def test_yelp_is_read_from_its_tar_or_unpacked(published, tmp_path):
    zipfile.ZipFile(published[0] / "Yelp-JSON.zip").extractall(tmp_path)
    archive = tmp_path / "Yelp JSON/yelp_dataset.tar"
    with tarfile.open(archive) as tar:
        tar.extractall(tmp_path / "unpacked", filter="data")
    for path in (archive, archive.parent, tmp_path / "unpacked"):
        assert len(prepare(source="yelp", path=path).pairs) == len(published[1].ratings)


@pytest.mark.parametrize(
    ("source", "name"),
    [("ml-1m", "ml-1m.zip"), ("amazon-cd", "amazon-2018/CDs_and_Vinyl.json.gz")],
)
def test_a_truncated_archive_is_named(source, name, published, tmp_path):
    cut = tmp_path / Path(name).name
    cut.write_bytes((published[0] / name).read_bytes()[:-2000])
    (tmp_path / "meta_CDs_and_Vinyl.json.gz").touch()
    with pytest.raises(InputError, match=f"{cut.name}.* truncated"):
        prepare(source=source, path=cut)


def test_a_download_is_checked_and_fetched_once(published, mirror, tmp_path):
    content, target = (published[0] / "ml-1m.zip").read_bytes(), tmp_path / "ml-1m.zip"
    for _ in range(2):
        download(target, f"{mirror.url}/ml-1m.zip", f"sha256:{sha256(content).hexdigest()}")
    assert target.read_bytes() == content
    assert mirror.requests == ["/ml-1m.zip"]


class BreaksOff(SimpleHTTPRequestHandler):
    def copyfile(self, source, target):
        target.write(source.read(100))


@pytest.mark.parametrize(
    ("handler", "checksum"), [(BreaksOff, None), (SimpleHTTPRequestHandler, "md5:" + "0" * 32)]
)
def test_a_bad_download_is_retried_and_leaves_nothing(
    handler, checksum, published, tmp_path, monkeypatch
):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    with serving(published[0], handler) as server:
        url, target = f"{server.url}/ml-1m.zip", tmp_path / "ml-1m.zip"
        with pytest.raises(InputError, match=re.escape(f"from {url} and put it at {target}")):
            download(target, url, checksum)
    assert len(server.requests) == 4
    assert not list(tmp_path.iterdir())


def test_yelp_is_left_to_the_user(mirror, tmp_path):
    ((path, origin),) = DatasetPlan(DatasetSettings(source="yelp")).downloads.items()
    with pytest.raises(InputError, match=r"terms.*resources/downloads/Yelp-JSON.zip"):
        download(tmp_path / path, mirror.url, by_hand=origin.by_hand)
    assert not mirror.requests


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "Give `interactions:`"),
        ({"source": "ml1m"}, "Did you mean 'ml-1m'"),
        ({"interactions": "absent.csv"}, "absent.csv` does not exist"),
        ({"source": "ml-1m", "path": "absent.zip"}, "absent.zip` does not exist"),
        ({"source": "demo", "split": "given"}, "needs your own"),
        ({"source": "demo", "tag_list": "absent.yaml"}, "absent.yaml"),
        ({"source": "yelp", "genome": True}, "MovieLens"),
    ],
)
def test_mistakes_in_the_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        StudySettings(name="s", datasets={"d": settings}, models={"toppop": {}})


def counts(data):
    return tuple(data.statistics[name] for name in ("users", "items", "interactions"))


@pytest.mark.parametrize(
    ("min_rating", "published_counts"),
    [(None, (6040, 3706, 1_000_209)), (4, (6038, 3533, 575_281))],
)
def test_ml_1m_has_the_counts_of_both_papers(min_rating, published_counts, reference_folder):
    path = reference_folder / "data/ml-1m.zip"
    assert counts(prepare(source="ml-1m", path=path, min_rating=min_rating)) == published_counts


def test_the_ama_authors_split_is_taken_as_given(reference_folder):
    path = reference_folder / "data/ml-1m-ama-split.csv.gz"
    parts = Counter(prepare(interactions=path, split="given").pairs["split"].to_pylist())
    assert parts == {"train": 289_149, "validation": 116_263, "test": 169_869}


def plainly_read(path):
    if path.suffix == ".zip":
        text = zipfile.ZipFile(path).read(f"{path.stem}/ratings.csv").decode()
    else:
        text = (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()).decode()
    lines = text.rstrip("\n").split("\n")
    if ".json" in path.name:
        return [json.loads(line) for line in lines]
    return list(csv.reader(lines, delimiter="\t" if path.suffix == ".inter" else ","))


@pytest.mark.parametrize(
    ("name", "source", "keys", "header"),
    [
        ("ml-latest-small.zip", "ml-latest-small", (0, 1), 1),
        ("yelp-2019/interactions.csv.gz", None, (0, 1), 1),
        ("formats/recbole/ml-100k.inter", None, (0, 1), 1),
        ("formats/amazon2014/ratings_Electronics.csv", None, (0, 1), 0),
        ("formats/yelp/yelp_academic_dataset_review.json", None, ("user_id", "business_id"), 0),
        (
            "formats/amazon2018/Gift_Cards_5.json.gz",
            "amazon-2018-5core/Gift_Cards",
            ("reviewerID", "asin"),
            0,
        ),
        (
            "formats/amazon2023/Gift_Cards.jsonl",
            "amazon-2023/Gift_Cards",
            ("user_id", "parent_asin"),
            0,
        ),
        (
            "formats/goodreads/goodreads_interactions_poetry.json",
            "goodreads-poetry",
            ("user_id", "book_id"),
            0,
        ),
    ],
)
def test_real_files_agree_with_the_standard_library(name, source, keys, header, reference_folder):
    path = reference_folder / "data" / name
    data = prepare(**{"source": source, "path": path} if source else {"interactions": path})
    expected = {(row[keys[0]], row[keys[1]]) for row in plainly_read(path)[header:]}
    assert sorted(rows_of(data.pairs)) == sorted(expected)
    assert bool(len(data.metadata.tags)) == bool(source)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ('{"reviewerID": "u", "asin": "i", "overall": "five"}', "line 3: the rating 'five'"),
        ('{"reviewerID": ', "cannot be read"),
    ],
)
def test_a_bad_line_early_in_a_long_packed_source_is_reported(bad, message, tmp_path):
    good = '{"reviewerID": "a", "asin": "b", "overall": 5, "text": "%s"}\n' % ("x" * 1000)
    content = f"{good * 2}{bad}\n{good * 50_000}".encode()
    (tmp_path / "CDs_and_Vinyl.json.gz").write_bytes(gzip.compress(content, 1))
    (tmp_path / "meta_CDs_and_Vinyl.json.gz").touch()
    with pytest.raises(InputError, match=message):
        prepare(source="amazon-cd", path=tmp_path)


def test_a_wrong_gzip_checksum_is_noticed(published, tmp_path):
    content = bytearray((published[0] / "amazon-2018/CDs_and_Vinyl.json.gz").read_bytes())
    content[-6] ^= 1
    (tmp_path / "CDs_and_Vinyl.json.gz").write_bytes(content)
    (tmp_path / "meta_CDs_and_Vinyl.json.gz").touch()
    with pytest.raises(InputError, match="damaged"):
        prepare(source="amazon-cd", path=tmp_path)
