"""Dividing interactions into train, validation and test."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recprism.errors import InputError
from recprism.interactions.matrices import FOLD_IN, PARTS, encode
from recprism.interactions.split_settings import SplitSettings

_TRAIN, _VALIDATION, _TEST, _FOLD_IN = range(4)
_HIDDEN_SHARE = Fraction(1, 5)  # of a held-out user's items, as in Liang et al. (2018)
_MOST_WITHOUT_ORDER = 0.9


@dataclass(frozen=True)
class _Division:
    parts: np.ndarray
    tied_cuts: float | None = None
    """In a split by time, the share of cuts that fall between two equal times."""


def split_interactions(
    pairs: pa.Table, settings: SplitSettings, seed: int
) -> tuple[pa.Table, dict[str, Any]]:
    """User, item and split for filtered pairs, which come in id order; and a summary of it."""
    users = encode(pairs["user"])[1]
    lots = np.random.default_rng(seed).integers(2**32, size=len(users))
    match settings.method:
        case "random":
            division = _at_random(users, lots, settings)
        case "temporal" | "leave_one_out":
            division = _by_own_time(users, pairs["timestamp"].to_numpy(), lots, settings)
        case "global_time":
            division = _by_global_time(pairs["timestamp"].to_numpy(), lots, settings)
        case "held_out_users":
            division = _by_user(users, lots, settings, seed)
        case "given":
            division = _as_given(users, pairs["split"], lots)

    names = [*PARTS, FOLD_IN]
    sizes = dict(zip(names, np.bincount(division.parts, minlength=4).tolist(), strict=True))
    for part in PARTS:
        if not sizes[part]:
            is_given = settings.method == "given"
            cause = "the split column has none" if is_given else "users have too few items"
            raise InputError(f"`split: {settings.method}` leaves no {part} interactions: {cause}.")
    summary = {
        "sizes": {part: size for part, size in sizes.items() if size},
        "tied_cuts": division.tied_cuts,
    } | _count_test_users(users, division.parts)
    if summary["users_without_history"] == summary["test_users"]:
        raise InputError(
            f"`split: {settings.method}` leaves no test user with a history to recommend from. "
            "To test on new users, choose `split: held_out_users`."
        )
    split = pa.array(names).take(division.parts)
    return pairs.select(["user", "item"]).append_column("split", split), summary


def _at_random(users: np.ndarray, lots: np.ndarray, settings: SplitSettings) -> _Division:
    rank, size = _ranks(users, lots)
    _, validation, test = (_rounded(size, share) for share in settings.shares)
    return _Division(_cut(rank, size, validation + test, test))


def _by_own_time(
    users: np.ndarray, times: np.ndarray, lots: np.ndarray, settings: SplitSettings
) -> _Division:
    rank, size = _ranks(users, _time_order(times, lots))
    if settings.method == "leave_one_out":
        parts = _cut(rank, size, 2, 1)
    else:
        _, validation, test = settings.shares
        parts = _cut(rank, size, _floor(size, validation + test), _floor(size, test))

    sizes = np.bincount(users)
    starts = np.cumsum(sizes) - sizes
    order = np.empty(len(users), np.int64)
    order[starts[users] + rank] = np.arange(len(users))
    times = times[order]
    is_cut = np.diff(parts[order]) > 0  # parts fall back to train at the next user
    has_one_time = times[starts] == times[starts + sizes - 1]
    cut_users = np.unique(users[order][1:][is_cut])
    if len(cut_users) and (share := has_one_time[cut_users].mean()) > _MOST_WITHOUT_ORDER:
        raise _no_order(settings, f"{share:.0%} of the users have the same time on all their rows")
    return _Division(parts, _share_tied(times, is_cut))


def _by_global_time(times: np.ndarray, lots: np.ndarray, settings: SplitSettings) -> _Division:
    if (share := np.unique(times, return_counts=True)[1].max() / len(times)) > _MOST_WITHOUT_ORDER:
        raise _no_order(settings, f"{share:.0%} of the rows have the same time")
    rank, size = _time_order(times, lots), len(times)
    _, validation, test = settings.shares
    parts = _cut(rank, size, _floor(size, validation + test), _floor(size, test))
    return _Division(parts, _share_tied(np.sort(times), np.diff(np.sort(parts)) > 0))


def _by_user(users: np.ndarray, lots: np.ndarray, settings: SplitSettings, seed: int) -> _Division:
    """Users are divided. A validation or test user's items are then given, or hidden."""
    count = int(users.max()) + 1
    _, validation, test = (_rounded(count, share) for share in settings.shares)
    order = np.random.default_rng([seed, 1]).permutation(count)
    group = _cut(order, count, validation + test, test)[users]
    rank, size = _ranks(users, lots)
    hidden = _rounded(size, _HIDDEN_SHARE)
    # A user with too few items to hide one can only be trained on.
    group[hidden == 0] = _TRAIN
    return _Division(np.where((group == _TRAIN) | (rank < hidden), group, _FOLD_IN))


def _as_given(users: np.ndarray, names: pa.ChunkedArray, lots: np.ndarray) -> _Division:
    """Without validation rows, a quarter of each user's train is drawn for them."""
    parts = pc.index_in(names, pa.array(PARTS)).to_numpy().copy()
    if not (parts == _VALIDATION).any() and (train := parts == _TRAIN).any():
        rank, size = _ranks(users[train], lots[: train.sum()])
        parts[train] = rank < _rounded(size, Fraction(1, 4))
    return _Division(parts)


def _cut(rank: np.ndarray, size: Any, held_out: Any, test: Any) -> np.ndarray:
    """The last `test` ranks are test, the others of the last `held_out` validation.

    The first is always train.
    """
    is_held_out, is_test = (rank >= np.maximum(size - count, 1) for count in (held_out, test))
    return is_held_out.astype(np.int8) + is_test


def _floor(size: Any, share: Fraction) -> Any:
    return size * share.numerator // share.denominator


def _rounded(size: Any, share: Fraction) -> Any:
    return (_floor(2 * size, share) + 1) // 2


def _time_order(times: np.ndarray, lots: np.ndarray) -> np.ndarray:
    """Each row's place in time. Lots order equal times, since ids tend to follow an item's age."""
    place = np.empty(len(times), np.int64)
    place[np.lexsort((lots, times))] = np.arange(len(times))
    return place


def _ranks(users: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place among its user's rows by a 32-bit key, and how many rows the user has."""
    order = np.argsort(users.astype(np.int64) << 32 | keys, kind="stable")
    sizes = np.bincount(users)
    place = np.empty(len(users), np.int64)
    place[order] = np.arange(len(users))
    return place - (np.cumsum(sizes) - sizes)[users], sizes[users]


def _share_tied(ordered_times: np.ndarray, is_cut: np.ndarray) -> float | None:
    return float((np.diff(ordered_times)[is_cut] == 0).mean()) if is_cut.any() else None


def _no_order(settings: SplitSettings, evidence: str) -> InputError:
    return InputError(
        f"`split: {settings.method}` needs times that order the rows, but {evidence}. Name a "
        "finer column with `columns: {timestamp: NAME}`, set `time_ordered: true` if the rows "
        "run from oldest to newest, or choose `split: random`."
    )


def _count_test_users(users: np.ndarray, parts: np.ndarray) -> dict[str, int]:
    sizes = np.bincount(users)
    tested = np.bincount(users[parts == _TEST], minlength=len(sizes))
    return {
        "test_users": int((tested > 0).sum()),
        "users_without_history": int((tested == sizes).sum()),
    }


def describe_split(summary: dict[str, Any]) -> list[str]:
    """A split's summary in sentences."""
    sizes = (f"{size:,} {part.replace('_', '-')}" for part, size in summary["sizes"].items())
    lines = [f"{', '.join(sizes)} interactions."]
    if summary["tied_cuts"] is not None:
        lines.append(
            f"{summary['tied_cuts']:.0%} of the cuts between two parts fall among equal times, "
            "which the seed orders at random."
        )
    if lacking := summary["users_without_history"]:
        lines.append(
            f"{lacking:,} of the {summary['test_users']:,} test users have no history, and are "
            "left out of every score."
        )
    return lines
