"""Small data and quick settings for every model."""

import numpy as np
from scipy.sparse import csr_array

from recprism.interactions.matrices import SplitMatrices
from recprism.models.base import model_class
from recprism.models.table import MODELS

COMMON = {
    "latent_dim": 4,
    "hidden_layers": 1,
    "epochs": 25,
    "batch_size": 32,
    "learning_rate": 0.02,
    "l2": 0.001,
    "beta": 0.3,
    "keep_probability": 0.7,
    "prior_std": 0.1,
    "concept_dim": 12,
    "hidden_dim": 16,
    "neighbours": 10,
    "alpha": 2,
    "root": 1,
    "covariance_weight": 3,
}
OWN = {
    "cml": {"batch_size": 200},
    "ease": {"l2": 50},
    "ials": {"l2": 5},
    "bpr": {"learning_rate": 0.1},
}


def build(name, seed=0, precision="float32", device="cpu", **changes):
    model = model_class(MODELS[name])
    settings = COMMON | OWN.get(name, {}) | changes
    fields = model.Settings.model_fields
    return model({key: settings[key] for key in settings if key in fields}, seed, device, precision)


def clustered(n_users=120, n_items=60, seed=0):
    """Train and held-out matrices of users who each like one of three groups of items."""
    generator = np.random.default_rng(seed)
    same_group = np.arange(n_users)[:, None] % 3 == np.arange(n_items) % 3
    liked = generator.random(same_group.shape) < np.where(same_group, 0.6, 0.02)
    liked[5] = False  # a user with no history
    liked[:, 7] = False  # an item that nobody has
    held_out = generator.random(liked.shape) < 0.25
    return tuple(csr_array((liked & part).astype(np.float32)) for part in (~held_out, held_out))


def as_split(train):
    ids = (list(map(str, range(count))) for count in train.shape)
    nothing = csr_array(train.shape, dtype=np.float32)
    return SplitMatrices(*ids, train, nothing, nothing)
