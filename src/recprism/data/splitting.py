"""Dividing each user's interactions into train, validation and test."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recprism.data.matrices import PARTS, encode
from recprism.errors import InputError


def split_interactions(pairs: pa.Table, method: str, seed: int) -> pa.Table:
    """User, item and split for filtered pairs, which come in id order.

    random: a fifth of each user's items, rounded, are test and as many validation.
    temporal: the last ⌊0.3n⌋ are test and the last ⌊0.5n⌋ held out; equal times go by item id.
    given: the file's own column. If it has no validation rows, a quarter of train is drawn.
    """
    if method == "given":
        parts = pc.index_in(pairs["split"], pa.array(PARTS)).to_numpy().copy()
        if not (parts == 1).any() and (train := parts == 0).any():
            rank, size = _ranks(encode(pairs["user"])[1][train], _lots(train.sum(), seed))
            parts[train] = rank < (size + 2) // 4
    else:
        users = encode(pairs["user"])[1]
        if method == "random":
            rank, size = _ranks(users, _lots(len(users), seed))
            test = (size + 2) // 5
            held_out = 2 * test
        else:
            times = np.unique(pairs["timestamp"].to_numpy(), return_inverse=True)[1]
            rank, size = _ranks(users, times)
            test, held_out = 3 * size // 10, size // 2
        parts = (rank >= size - held_out).astype(np.int8) + (rank >= size - test)
    for part, count in zip(PARTS, np.bincount(parts, minlength=len(PARTS)), strict=True):
        if not count:
            cause = "the split column has none" if method == "given" else "users have too few items"
            raise InputError(f"`split: {method}` leaves no {part} interactions: {cause}.")
    return pairs.select(["user", "item"]).append_column("split", pa.array(PARTS).take(parts))


def _lots(count: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).integers(2**32, size=count)


def _ranks(users: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place among its user's rows by a 32-bit key, and how many rows the user has."""
    order = np.argsort(users.astype(np.int64) << 32 | keys, kind="stable")
    sizes = np.bincount(users)
    place = np.empty(len(users), np.int64)
    place[order] = np.arange(len(users))
    return place - (np.cumsum(sizes) - sizes)[users], sizes[users]
