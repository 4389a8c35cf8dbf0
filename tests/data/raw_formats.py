"""Small invented datasets in each publisher's raw format, laid out like the downloads folder."""

import gzip
import io
import json
import tarfile
import threading
import zipfile
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

GENRES = ["Action", "Comedy", "Drama", "Horror"]


class World:
    """Users who each favour one genre. `ratings` are distinct (user, item, stars, seconds)."""

    def __init__(self, users=160, items=80, per_user=24, seed=0):
        rng = np.random.default_rng(seed)
        self.items = range(1, items + 1)
        self.ratings = []
        for user in range(1, users + 1):
            odds = np.array(
                [12.0 if (item - user) % len(GENRES) == 0 else 1 for item in self.items]
            )
            for item in rng.choice(self.items, per_user, replace=False, p=odds / odds.sum()):
                stars = rng.choice([2, 3, 4, 5], p=[0.05, 0.1, 0.4, 0.45])
                seconds = 1_400_000_000 + rng.integers(10**8)
                self.ratings.append((user, int(item), int(stars), int(seconds)))

    def genre(self, item):
        return GENRES[item % len(GENRES)]

    def title(self, item):
        return f"Café no. {item}, The"


def write_mirror(folder, world=None):
    """Write every source that the shipped studies name, and one of each other format."""
    world = world or World()
    files = {
        **_movielens(world),
        **_amazon(world),
        **_goodreads(world),
        "Yelp-JSON.zip": _yelp(world),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(gzip.compress(content, 1) if name.endswith(".gz") else content)
    return world


@contextmanager
def serving(folder, handler=SimpleHTTPRequestHandler):
    """Serve a folder on loopback. The server has a `url` and a list of `requests`."""

    class Recording(handler):
        def do_GET(self):  # noqa: N802
            server.requests.append(self.path)
            super().do_GET()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Recording, directory=folder)) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def _parted(rows, mark, header=None):
    lines = [mark.join(map(str, row)) for row in rows]
    return "\n".join([header, *lines] if header else lines) + "\n"


def _lines(records, spell=json.dumps):
    return "".join(spell(record) + "\n" for record in records).encode()


def _spelt(seconds, spelling):
    return datetime.fromtimestamp(seconds, UTC).strftime(spelling)


def _movielens(world):
    movies = [(item, world.title(item), world.genre(item)) for item in world.items]
    tags = [(1, item, "my DVDs", 1_400_000_000) for item in world.items]
    places = {"Action": 1, "Comedy": 5, "Drama": 8, "Horror": 11}
    flagged = [
        (item, title, "01-Jan-1995", "", "", *(int(places[genre] == n) for n in range(19)))
        for item, title, genre in movies
    ]
    # 24 genome tags, so that k-means has something to merge.
    genome = list(enumerate((f"{genre.lower()} {n}" for genre in GENRES for n in range(6)), 1))
    rng = np.random.default_rng(0)
    scores = [
        (item, number, round(0.7 * tag.startswith(genre.lower()) + 0.2 * rng.random(), 3))
        for item, _, genre in movies
        for number, tag in genome
    ]
    quoted = [(item, f'"{title}"', genre) for item, title, genre in movies]
    dat = {"ratings.dat": _parted(world.ratings, "::"), "movies.dat": _parted(movies, "::")}
    releases = {
        "ml-100k": {
            "u.data": _parted(world.ratings, "\t"),
            "u.item": _parted(flagged, "|").encode("latin-1"),
        },
        "ml-1m": {name: text.encode("latin-1") for name, text in dat.items()},
        "ml-10m": dat | {"tags.dat": _parted(tags, "::")},
        "ml-20m": {
            "ratings.csv": _parted(world.ratings, ",", "userId,movieId,rating,timestamp"),
            "movies.csv": _parted(quoted, ",", "movieId,title,genres"),
            "tags.csv": _parted(tags, ",", "userId,movieId,tag,timestamp"),
            "genome-tags.csv": _parted(genome, ",", "tagId,tag"),
            "genome-scores.csv": _parted(scores, ",", "movieId,tagId,relevance"),
        },
    }
    folders = {"ml-10m": "ml-10M100K"}
    return {
        f"{release}.zip": zipped(
            {f"{folders.get(release, release)}/{name}": data for name, data in members.items()}
        )
        for release, members in releases.items()
    }


def _amazon(world):
    products = [(str(item), world.title(item), ["Root", world.genre(item)]) for item in world.items]
    reviews = _lines(
        {"overall": float(r), "reviewerID": str(u), "asin": str(i), "unixReviewTime": t}
        for u, i, r, t in world.ratings
    )
    metadata = _lines({"category": path, "title": name, "asin": i} for i, name, path in products)
    return {
        "amazon-2018/CDs_and_Vinyl.json.gz": reviews,
        "amazon-2018/Digital_Music_5.json.gz": reviews,
        "amazon-2018/Video_Games_5.json.gz": reviews,
        **{
            f"amazon-2018/meta_{category}.json.gz": metadata
            for category in ("CDs_and_Vinyl", "Digital_Music", "Video_Games")
        },
        "amazon-2014/ratings_Books.csv": _parted(world.ratings, ",").encode(),
        "amazon-2014/meta_Books.json.gz": _lines(
            ({"asin": i, "title": name, "categories": [path]} for i, name, path in products), repr
        ),
        "amazon-2023/Books.jsonl.gz": _lines(
            {
                "rating": r,
                "asin": "x",
                "parent_asin": str(i),
                "user_id": str(u),
                "timestamp": t * 1000,
            }
            for u, i, r, t in world.ratings
        ),
        "amazon-2023/meta_Books.jsonl.gz": _lines(
            {"title": name, "categories": path, "parent_asin": i} for i, name, path in products
        ),
    }


def _goodreads(world):
    unrated = [(0, item, 0, 1_400_000_000) for item in world.items]
    noise = ["to-read", "children-s-books", "picturebooks", "books-i-own", "read-in-2016"]
    return {
        "goodreads/goodreads_interactions_children.json.gz": _lines(
            {
                "user_id": str(user),
                "book_id": str(item),
                "is_read": bool(stars),
                "rating": stars,
                "date_added": _spelt(seconds, "%a %b %d %H:%M:%S %z %Y"),
            }
            for user, item, stars, seconds in [*world.ratings, *unrated]
        ),
        "goodreads/goodreads_books_children.json.gz": _lines(
            {
                "popular_shelves": [
                    {"count": "3", "name": name} for name in [*noise, world.genre(item)]
                ],
                "book_id": str(item),
                "title": world.title(item),
            }
            for item in world.items
        ),
    }


def _yelp(world):
    tables = {
        "business": _lines(
            {"business_id": str(i), "name": world.title(i), "categories": f"{world.genre(i)}, Food"}
            for i in world.items
        ),
        "review": _lines(
            {"user_id": str(u), "business_id": str(i), "stars": r, "date": _spelt(t, "%F %T")}
            for u, i, r, t in world.ratings
        ),
    }
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as tar:
        for name, data in tables.items():
            entry = tarfile.TarInfo(f"yelp_academic_dataset_{name}.json")
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return zipped(
        {
            "__MACOSX/Yelp JSON/._yelp_dataset.tar": b"\0",
            "Yelp JSON/yelp_dataset.tar": content.getvalue(),
        }
    )
