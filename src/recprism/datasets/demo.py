"""Two small invented datasets whose users have planted tastes. They need no network."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from recprism.files import atomic


@dataclass(frozen=True)
class DemoShape:
    seed: int
    users: int
    items: int
    usual_history: int
    genres: tuple[str, ...]


DEMO_SHAPES = {
    "demo": DemoShape(
        1, 1200, 500, 36, ("Drama", "Comedy", "Thriller", "Sci-Fi", "Romance", "Documentary")
    ),
    "demo-music": DemoShape(
        2, 1000, 420, 28, ("Rock", "Pop", "Hip-Hop", "Electronic", "Jazz", "Classical")
    ),
}
_ADJECTIVES = (
    "Amber Brittle Crooked Distant Electric Faded Gilded Hollow Idle Jagged Kindred Lunar Midnight "
    "Northern Open Paper Quiet Restless Salted Tin Unlit Velvet Winter Yellow"
)
_NOUNS = (
    "Atlas Bridge Carousel Daybreak Engine Ferry Garden Harbour Island Junction Kite Lantern "
    "Meadow Notebook Orchard Parade Quarry River Signal Tide Umbrella Voyage Window Yard"
)
_START, _YEAR = 1_600_000_000, 365 * 86_400


def write_demo(name: str, ratings_path: Path, items_path: Path) -> None:
    """Write a demo's ratings and items, the same ones every time."""
    shape = DEMO_SHAPES[name]
    rng = np.random.default_rng(shape.seed)
    genres = len(shape.genres)
    shares = np.linspace(1.5, 1, genres)
    shares /= shares.sum()
    has_genre = np.eye(genres, dtype=bool)[rng.choice(genres, shape.items, p=shares)]
    crossovers = np.flatnonzero(rng.random(shape.items) < 0.25)
    has_genre[crossovers, rng.integers(genres, size=len(crossovers))] = True
    popularity = rng.lognormal(0, 1, shape.items)

    ratings = []
    for user in range(1, shape.users + 1):
        tastes = rng.choice(genres, rng.choice([1, 2, 3], p=[0.45, 0.4, 0.15]), False, shares)
        liking = has_genre[:, tastes] @ rng.dirichlet(np.full(len(tastes), 4.0))
        appeal = popularity * (liking + 0.02)
        count = int(np.clip(rng.lognormal(np.log(shape.usual_history), 0.4), 12, 100))
        items = rng.choice(shape.items, count, replace=False, p=appeal / appeal.sum())
        stars = np.clip(np.rint(rng.normal(3 + 1.3 * (liking[items] > 0), 0.8)), 1, 5).astype(int)
        times = _START + np.sort(rng.integers(_YEAR, size=count))
        ratings += [(user, *row) for row in zip(items + 1, stars, times, strict=True)]
    _write_csv(ratings_path, ("user", "item", "rating", "timestamp"), ratings)

    titles = rng.permutation([" ".join(w) for w in product(_ADJECTIVES.split(), _NOUNS.split())])
    catalogue = (
        (item + 1, titles[item], "|".join(np.array(shape.genres)[has_genre[item]]))
        for item in range(shape.items)
    )
    _write_csv(items_path, ("item", "title", "genres"), catalogue)


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with atomic(path) as scratch, scratch.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
