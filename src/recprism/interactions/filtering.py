"""From rows as they were read to distinct pairs that pass the rating threshold and the k-core."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from recprism.errors import InputError
from recprism.interactions.matrices import PARTS, encode


def k_core(users: np.ndarray, items: np.ndarray, min_user: int, min_item: int) -> np.ndarray:
    """Which of the distinct pairs remain when users and items with too few are removed in turn.

    A round touches only the pairs of those just removed, so long cascades stay cheap.
    """
    kept = np.ones(len(users), bool)
    sides, minima = (users, items), (min_user, min_item)
    counts = [np.bincount(side) for side in sides]
    doomed = [np.flatnonzero(count < least) for count, least in zip(counts, minima, strict=True)]
    if not any(count[ids].any() for count, ids in zip(counts, doomed, strict=True)):
        return kept
    positions = np.arange(len(users), dtype=np.int32)
    pairs_of = [csr_array((kept, (side, positions))) for side in sides]
    while any(len(ids) for ids in doomed):
        for side, other in ((0, 1), (1, 0)):
            pairs = pairs_of[side][doomed[side]].indices
            pairs = pairs[kept[pairs]]
            kept[pairs] = False
            touched, losses = np.unique(sides[other][pairs], return_counts=True)
            counts[other][touched] -= losses
            fallen = touched[counts[other][touched] < minima[other]]
            doomed[side], doomed[other] = doomed[side][:0], np.union1d(doomed[other], fallen)
    return kept


def filter_interactions(
    rows: pa.Table,
    summary: dict[str, Any],
    min_rating: float | None = None,
    min_user_interactions: int = 1,
    min_item_interactions: int = 1,
    time_ordered: bool = False,
) -> tuple[pa.Table, dict[str, Any]]:
    """Distinct pairs in id order, and their statistics with what each step removed.

    Of a repeated pair the earliest row that passes the threshold stays; with a given split, that
    of the earliest part.
    """
    steps: list[dict[str, Any]] = []

    def record(step: str, left: int) -> None:
        before = steps[-1]["left"] if steps else summary["rows"]
        steps.append({"step": step, "removed": before - left, "left": left})
        if not left:
            source = summary["reading"].split("; ")[0]
            raise InputError(
                f"Nothing is left of {before:,} interactions after removing {step} ({source}). "
                "Lower that setting."
            )

    record("blank rows and repeated headers", len(rows))
    if time_ordered:
        rows = rows.append_column("timestamp", pa.array(np.arange(len(rows), dtype=float)))
    if min_rating is not None:
        if rows["rating"].null_count:
            rows = rows.filter(rows["rating"].is_valid())
            record("rows with no rating to compare with min_rating", len(rows))
        rows = rows.filter(pc.greater_equal(rows["rating"], min_rating))
        record(f"ratings below min_rating {min_rating:g}", len(rows))
    (user_ids, users), (item_ids, items) = encode(rows["user"]), encode(rows["item"])
    chosen = _first_of_each(users.astype(np.int64) * len(item_ids) + items, _precedence(rows))
    record("repeated pairs", len(chosen))
    chosen = chosen[
        k_core(users[chosen], items[chosen], min_user_interactions, min_item_interactions)
    ]
    record(
        f"users below min_user_interactions {min_user_interactions} "
        f"and items below min_item_interactions {min_item_interactions}",
        len(chosen),
    )
    statistics = _statistics(users[chosen], items[chosen]) | {"steps": steps}
    # In pieces, because one Arrow array holds at most 2 GB of text.
    pieces = np.array_split(chosen, len(chosen) // 2**22 + 1)
    columns = {
        name: pa.chunked_array([ids.take(codes[piece]) for piece in pieces])
        for name, ids, codes in (("user", user_ids, users), ("item", item_ids, items))
    }
    rest = [name for name in ("timestamp", "split") if name in rows.column_names]
    return pa.table(columns | {name: rows[name].take(chosen) for name in rest}), statistics


def _precedence(rows: pa.Table) -> np.ndarray | None:
    if "split" in rows.column_names:
        return pc.index_in(rows["split"], pa.array(PARTS)).to_numpy()
    return rows["timestamp"].to_numpy() if "timestamp" in rows.column_names else None


def _first_of_each(pairs: np.ndarray, precedence: np.ndarray | None) -> np.ndarray:
    """For each distinct pair in rising order, a row of it with the lowest precedence."""
    order = np.argsort(pairs)
    pairs = pairs[order]
    first = np.concatenate([[True], pairs[1:] != pairs[:-1]])
    if precedence is not None:
        repeated = np.flatnonzero(~(first & np.append(first[1:], True)))
        rows = order[repeated]
        order[repeated] = rows[np.lexsort((precedence[rows], pairs[repeated]))]
    return order[first]


def _statistics(users: np.ndarray, items: np.ndarray) -> dict[str, Any]:
    per_user, per_item = (counts[counts > 0] for counts in map(np.bincount, (users, items)))
    return {
        "users": len(per_user),
        "items": len(per_item),
        "interactions": len(users),
        "min_user_interactions": int(per_user.min()),
        "min_item_interactions": int(per_item.min()),
        "sparsity": 1 - len(users) / (len(per_user) * len(per_item)),
    }
