"""The datasets known by name: where their files are published and how each is read."""

import re
from dataclasses import dataclass, field, replace

from recprism.errors import suggestion
from recprism.reading.table_file import TableFile

_GROUPLENS = "https://files.grouplens.org/datasets/movielens"
_MCAULEY = "https://mcauleylab.ucsd.edu/public_datasets"
_SNAP = "https://snap.stanford.edu/data/amazon/productGraph/categoryFiles"
_YELP = "https://business.yelp.com/data/resources/open-dataset/"

_CHECKSUMS = {
    "ml-100k": "sha256:50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229",
    "ml-1m": "sha256:a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20",
    "ml-10m": "md5:ce571fd55effeba0271552578f2648bd",
    "ml-20m": "sha256:96f243c338a8665f6bcc89c53edf6ee39162a846940de6b7c8c48aeada765ff3",
    "ml-25m": "sha256:8b21cfb7eb1706b4ec0aac894368d90acf26ebdfb6aced3ebd4ad5bd1eb9c6aa",
    "ml-32m": "sha256:e4a68655d7386b8f95f2f2424b2ff975dfdd15ffd59e0d864a14dca43e99d6ee",
}
DEMOS = ("demo", "demo-music")
WITH_GENOME = ("ml-20m", "ml-25m", "ml-latest")
_MOVIELENS = ("ml-100k", "ml-1m", "ml-10m", "ml-32m", "ml-latest-small", *WITH_GENOME)
# Each with the shelves that describe all of its books.
_GOODREADS_GENRES = {
    "children": ("children", "picture-books"),
    "comics-graphic": ("comics",),
    "fantasy-paranormal": ("fantasy", "fiction"),
    "history-biography": (),
    "mystery-thriller-crime": ("mystery", "fiction"),
    "poetry": ("poetry",),
    "romance": ("romance", "fiction"),
    "young-adult": ("youth", "fiction"),
}
_NAMED_AMAZON = {
    "amazon-cd": "amazon-2018/CDs_and_Vinyl",
    "amazon-digital-music": "amazon-2018-5core/Digital_Music",
    "amazon-video-games": "amazon-2018-5core/Video_Games",
}


@dataclass(frozen=True)
class Download:
    url: str
    checksum: str | None = None
    by_hand: bool = False
    """`url` is a page on which the user must accept terms."""


@dataclass(frozen=True)
class Source:
    """Paths are relative to the downloads folder, and are the keys of `downloads`."""

    interactions: TableFile
    tags: list[TableFile]
    titles: TableFile
    downloads: dict[str, Download] = field(default_factory=dict)
    min_rating: float | None = None
    tag_list: str | None = None
    drop_tags: tuple[str, ...] = ()
    factors: dict[str, float] = field(default_factory=dict)
    """Defaults that differ from `FactorSettings`'."""


def find_source(name: str) -> Source:
    if name in DEMOS:
        items = TableFile(f"{name}/items.csv")
        return Source(TableFile(f"{name}/ratings.csv"), [items], items)
    if name in _MOVIELENS:
        return _movielens(name)
    if name == "yelp":
        return _yelp()
    if name.startswith("goodreads-") and name.removeprefix("goodreads-") in _GOODREADS_GENRES:
        return _goodreads(name.removeprefix("goodreads-"))
    pattern = r"amazon-(2014|2018|2018-5core|2023)/(\w+)"
    if match := re.fullmatch(pattern, _NAMED_AMAZON.get(name, name)):
        return _amazon(*match.groups())
    known = [*DEMOS, *_MOVIELENS, *_NAMED_AMAZON, "yelp"]
    known += [f"goodreads-{genre}" for genre in _GOODREADS_GENRES]
    raise ValueError(
        f"{name!r} is not a known source. {suggestion(name, known)} Any Amazon category is "
        "amazon-RELEASE/Category_Name, where RELEASE is 2014, 2018, 2018-5core or 2023."
    )


def _movielens(name: str) -> Source:
    archive = f"{name}.zip"
    if name == "ml-100k":
        ratings = TableFile(archive, "u.data")
        movies = TableFile(archive, "u.item", {"item": 1, "title": 2}, encoding="latin-1")
        tags = [
            movies := replace(
                movies, delimiter="|", quoting="none", header=False, tag_layout="ml-100k"
            )
        ]
    else:
        suffix = "dat" if name in ("ml-1m", "ml-10m") else "csv"
        ratings = TableFile(archive, f"ratings.{suffix}")
        encoding = "latin-1" if name == "ml-1m" else "utf-8"
        tags = [movies := TableFile(archive, f"movies.{suffix}", encoding=encoding)]
        if name != "ml-1m":
            tags.append(TableFile(archive, f"tags.{suffix}"))
    download = Download(f"{_GROUPLENS}/{archive}", _CHECKSUMS.get(name))
    return Source(ratings, tags, movies, {archive: download}, tag_list="movie-tags")


def _amazon(release: str, category: str) -> Source:
    year = release[:4]
    item = "parent_asin" if year == "2023" else "asin"
    review: dict[str, str | int]
    if year == "2014":
        urls = f"{_SNAP}/ratings_{category}.csv", f"{_SNAP}/meta_{category}.json.gz"
        review = {"user": 1, "item": 2, "rating": 3, "timestamp": 4}
    elif year == "2018":
        base = f"{_MCAULEY}/data/amazon_v2"
        name = (
            f"categoryFiles/{category}" if release == year else f"categoryFilesSmall/{category}_5"
        )
        urls = f"{base}/{name}.json.gz", f"{base}/metaFiles2/meta_{category}.json.gz"
        review = {
            "user": "reviewerID",
            "item": item,
            "rating": "overall",
            "timestamp": "unixReviewTime",
        }
    else:
        base = f"{_MCAULEY}/data/amazon_2023/raw"
        urls = (
            f"{base}/review_categories/{category}.jsonl.gz",
            f"{base}/meta_categories/meta_{category}.jsonl.gz",
        )
        review = {"user": "user_id", "item": item, "rating": "rating", "timestamp": "timestamp"}
    (reviews, metadata), downloads = _published(f"amazon-{year}", urls)
    products = replace(
        metadata,
        columns={
            "item": item,
            "title": "title",
            "tag": "category" if year == "2018" else "categories",
        },
        python_literals=year == "2014",
        tag_layout="category-paths" if year == "2014" else "category-path",
    )
    reviews = replace(reviews, columns=review, header=False if year == "2014" else None)
    return Source(reviews, [products], products, downloads)


def _goodreads(genre: str) -> Source:
    base = f"{_MCAULEY}/gdrive/goodreads/byGenre"
    name = genre.replace("-", "_")
    urls = tuple(f"{base}/goodreads_{kind}_{name}.json.gz" for kind in ("interactions", "books"))
    (shelvings, books), downloads = _published("goodreads", urls)
    shelvings = replace(
        shelvings,
        columns={
            "user": "user_id",
            "item": "book_id",
            "rating": "rating",
            "timestamp": "date_added",
        },
    )
    books = replace(
        books,
        columns={"item": "book_id", "title": "title", "tag": "popular_shelves"},
        tag_layout="shelves",
    )
    return Source(
        shelvings,
        [books],
        books,
        downloads,
        min_rating=1,  # 0 stands for shelved and not rated
        tag_list="shelves",
        drop_tags=_GOODREADS_GENRES[genre],
        factors={"tag_coverage": 0.99, "clusters": 100},  # each shelf is a factor of its own
    )


def _yelp() -> Source:
    archive, member = "Yelp-JSON.zip", "yelp_academic_dataset_{}.json"
    reviews = TableFile(
        archive,
        member.format("review"),
        {"user": "user_id", "item": "business_id", "rating": "stars", "timestamp": "date"},
        known_keys=True,
    )
    businesses = TableFile(
        archive,
        member.format("business"),
        {"item": "business_id", "title": "name", "tag": "categories"},
        tag_separator=",",
        known_keys=True,
    )
    return Source(reviews, [businesses], businesses, {archive: Download(_YELP, by_hand=True)})


def _published(folder: str, urls: tuple[str, ...]) -> tuple[list[TableFile], dict[str, Download]]:
    """Tables that are each a download of their own."""
    names = [url.rpartition("/")[2] for url in urls]
    files = [
        TableFile(f"{folder}/{name}", name.removesuffix(".gz"), known_keys=True) for name in names
    ]
    return files, {file.path: Download(url) for file, url in zip(files, urls, strict=True)}
