"""Running a trained model over all users, a bounded number at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from recprism.models.base import DivergedError, Model, as_array

_CHUNK = 2048


def encoded_chunks(model: Model, histories: csr_array) -> Iterator[tuple[slice, Any]]:
    """Slices of the users that the model was trained on, each with what `encode` gives."""
    users = np.arange(histories.shape[0])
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
    dimensions = {f"z{number}": column for number, column in enumerate(codes.T, start=1)}
    return pa.table({"user": users, **dimensions})
