"""Interaction matrices to time on: real where RECPRISM_REFERENCE holds them, else generated."""

import os
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import recprism
from recprism.interactions.matrices import indicator

# Users, items and interactions.
SHAPES = {
    "ml-1m": (6_040, 3_706, 1_000_209),
    "yelp-2019": (30_431, 20_033, 304_524),
    "amazon-cd": (23_024, 19_444, 570_747),
    "goodreads-children": (117_293, 42_119, 5_067_546),
}


def real_dataset(name):
    """ml-1m, citeulike-a or yelp-2019, with its tags."""
    folder = Path(os.environ["RECPRISM_REFERENCE"]) / "data"
    if name == "ml-1m":
        return recprism.Dataset(source=name, path=folder / "ml-1m.zip")
    return recprism.Dataset(folder / name / "interactions.csv.gz", folder / name / "tags.csv.gz")


def is_real(shape):
    return "RECPRISM_REFERENCE" in os.environ and shape in ("ml-1m", "yelp-2019")


def label(shape):
    return shape if is_real(shape) else f"{shape} (generated)"


@cache
def matrices(shape):
    """Four fifths of the interactions to train on, and the rest."""
    pairs = _read(shape) if is_real(shape) else _generate(*SHAPES[shape])
    users, items = (np.unique(side, return_inverse=True)[1] for side in pairs)
    size = users.max() + 1, items.max() + 1
    users, items = np.divmod(np.unique(users * size[1] + items), size[1])
    train = np.random.default_rng(0).random(len(users)) < 0.8
    return [indicator(users[part], items[part], size) for part in (train, ~train)]


def _read(shape):
    folder = Path(os.environ["RECPRISM_REFERENCE"]) / "data"
    if shape == "yelp-2019":
        return pd.read_csv(folder / "yelp-2019/interactions.csv.gz").to_numpy().T
    with zipfile.ZipFile(folder / "ml-1m.zip").open("ml-1m/ratings.dat") as ratings:
        return pd.read_csv(ratings, sep=":", header=None, usecols=[0, 2]).to_numpy().T


def _generate(n_users, n_items, interactions):
    """Log-normal activity and popularity, with every user and item present."""
    generator = np.random.default_rng(0)

    def draw(count):
        weights = generator.lognormal(size=count)
        drawn = generator.choice(count, interactions - count, p=weights / weights.sum())
        return generator.permutation(np.concatenate([np.arange(count), drawn]))

    return draw(n_users), draw(n_items)
