"""Running a trained model over all users, a bounded number at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from recprism.messages import dimension_names
from recprism.models.base import DivergedError, Model, as_array

_CHUNK = 2048


def encoded_chunks(
    model: Model, histories: csr_array, users: np.ndarray | None = None
) -> Iterator[tuple[slice, Any]]:
    """Slices of the histories, each with what `encode` gives.

    `users` are the histories' rows in training; by default, all of them in order.
    """
    users = np.arange(histories.shape[0]) if users is None else users
    for start in range(0, len(users), _CHUNK):
        chunk = slice(start, min(start + _CHUNK, len(users)))
        yield chunk, model.encode(histories[chunk], None if model.folds_in else users[chunk])


def user_codes(model: Model, histories: csr_array) -> np.ndarray:
    """Users × dimensions; no column for a model without a user vector."""
    if not model.has_codes:
        return np.empty((histories.shape[0], 0), np.float32)
    chunks = [as_array(model.codes(encoded)) for _, encoded in encoded_chunks(model, histories)]
    codes = np.concatenate(chunks, dtype=np.float32)
    if not np.isfinite(codes).all():
        raise DivergedError("The model's user codes are not finite.")
    return codes


def code_table(codes: np.ndarray, users: list[str]) -> pa.Table:
    """`user`, then the dimensions z1, z2, …"""
    dimensions = dict(zip(dimension_names(codes.shape[1]), codes.T, strict=True))
    return pa.table({"user": users, **dimensions})
