import numpy as np
import pandas as pd
import pytest

import recprism

GENRES = ["noir", "jazz", "folk"]


@pytest.fixture(scope="session")
def ratings():
    """Three groups of users and items. The ids are numbers, as in most data frames."""
    rng = np.random.default_rng(0)
    alike = np.arange(150)[:, None] % 3 == np.arange(60) % 3
    pairs = np.argwhere(rng.random(alike.shape) < np.where(alike, 0.6, 0.05)) + 1
    frame = pd.DataFrame(pairs, columns=["userId", "movieId"])
    times = pd.to_datetime(rng.permutation(len(frame)), unit="h", origin="2024-01-01")
    return frame.assign(rating=rng.choice([3, 4, 5], len(frame), p=[0.1, 0.5, 0.4]), date=times)


@pytest.fixture(scope="session")
def tags():
    columns = {"movieId": range(1, 61), "genre": GENRES * 20}
    return pd.DataFrame(columns).assign(title=[f"Film {number}" for number in range(1, 61)])


@pytest.fixture(scope="session")
def data(ratings, tags):
    return recprism.Dataset(ratings, tags=tags, min_rating=4)


@pytest.fixture(scope="session")
def split(data):
    return data.split("random", seed=41)


@pytest.fixture(scope="session")
def model(split):
    return recprism.fit("puresvd", split, latent_dim=3)
