"""Each user's best items among those that the model was not given."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from recprism.errors import InputError
from recprism.models.base import DivergedError, Model, as_array
from recprism.models.inference import encoded_chunks

NO_ITEM = -1
_BLOCK_SCORES, _GPU_BLOCK_SCORES = 2**19, 2**24
# A sort key packs a row, a score and an item into 8 + 32 + 24 bits.
_MOST_ROWS, _MOST_ITEMS = 2**8, 2**24


def top_items(model: Model, histories: csr_array, k: int) -> np.ndarray:
    """Users × k items, best first, filled up with NO_ITEM where the catalogue runs out."""
    return rank_encoded(model.decode, encoded_chunks(model, histories), histories, k)[0]


def rank_encoded(
    decode: Callable[[Any], Any], chunks: Iterable[tuple[slice, Any]], histories: csr_array, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """The best items of users who are already encoded, and their scores: both users × k."""
    n_users, n_items = histories.shape
    queued = []
    for chunk, encoded in chunks:
        if _is_on_gpu(encoded):
            block = max(1, _GPU_BLOCK_SCORES // n_items)
        else:
            block = min(_MOST_ROWS, max(64, _BLOCK_SCORES // n_items))
        for start in range(0, chunk.stop - chunk.start, block):
            rows = slice(chunk.start + start, min(chunk.start + start + block, chunk.stop))
            queued.append(
                (rows, _select(decode(encoded[start : start + block]), histories, rows, k))
            )
    # Only now is a GPU waited for.
    lists, values = np.empty((n_users, k), np.int32), np.empty((n_users, k), np.float32)
    for rows, selected in queued:
        lists[rows], values[rows] = _as_lists(*selected, k)
    return lists, values


def _is_on_gpu(values: Any) -> bool:
    return getattr(values, "is_cuda", False)


def _select(scores: Any, histories: csr_array, rows: slice, k: int) -> tuple[Any, Any]:
    """The best unseen scores and their items, on the device of `scores`, which is overwritten."""
    offsets = histories.indptr[rows.start : rows.stop + 1]
    n_rows, n_items = len(offsets) - 1, histories.shape[1]
    if tuple(scores.shape) != (n_rows, n_items):
        raise InputError(f"decode gave shape {tuple(scores.shape)}, not {(n_rows, n_items)}.")
    owners = np.repeat(np.arange(n_rows), np.diff(offsets))
    seen = histories.indices[offsets[0] : offsets[-1]]
    if _is_on_gpu(scores):
        from recprism.effectiveness.gpu_ranking import largest_unseen

        return largest_unseen(scores, owners * n_items + seen, min(k, n_items))
    scores = np.require(as_array(scores), np.float32, ["C", "W"])
    scores[owners, seen] = -np.inf
    parts = np.split(scores, range(_MOST_ROWS, n_rows, _MOST_ROWS))
    values, items = zip(*(_largest(part, min(k, n_items)) for part in parts), strict=True)
    return np.concatenate(values), np.concatenate(items, dtype=np.int32)


def _as_lists(values: Any, items: Any, k: int) -> tuple[np.ndarray, np.ndarray]:
    values, items = as_array(values), as_array(items)
    if not (values < np.inf).all():
        raise DivergedError("The model's scores are not finite.")
    if lacking := k - items.shape[1]:
        values = np.pad(values, [(0, 0), (0, lacking)], constant_values=-np.inf)
        items = np.pad(items, [(0, 0), (0, lacking)])
    return np.where(values == -np.inf, NO_ITEM, items), values


def _largest(scores: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's k largest values and their columns; NaN first, ties by the later column.

    The k-th largest of the maxima of 4k groups is a floor that little more than k scores reach,
    so only those are sorted.
    """
    n_rows, n_items = scores.shape
    if n_items > _MOST_ITEMS:
        raise InputError(f"Ranking takes at most {_MOST_ITEMS:,} items, not {n_items:,}.")
    depth = max(1, n_items // max(4 * k, 256))
    groups = n_items // depth
    maxima = scores[:, : depth * groups].reshape(n_rows, depth, groups).max(axis=1)
    floor = np.partition(maxima, groups - k, axis=1)[:, groups - k, None]
    candidates = np.flatnonzero(~(scores < floor))
    values = scores.ravel()[candidates] + np.float32(0)  # −0 becomes 0
    values[np.isnan(values)] = np.inf
    starts = np.searchsorted(candidates, np.arange(n_rows + 1) * n_items)
    rows = np.repeat(np.arange(n_rows, dtype=np.uint64), np.diff(starts))
    bits = values.view(np.int32)
    falling = (bits ^ (~(bits >> 31) & 0x7FFFFFFF)).view(np.uint32).astype(np.uint64)
    from_last = (rows + 1) * n_items - 1 - candidates.view(np.uint64)
    keys = rows << 56 | falling << 24 | from_last
    keys.sort()
    best = keys[starts[:-1, None] + np.arange(k)]
    items = n_items - 1 - (best & (_MOST_ITEMS - 1)).view(np.int64)
    return np.take_along_axis(scores, items, axis=1), items
