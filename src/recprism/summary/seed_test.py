"""A test of a correlation over runs that holds when models differ in spread and share seeds.

One metric's seeds are permuted against the other's. Each run stays with its model, so unequal
spreads do no harm. The models of a dataset share each seed's split and factors, so their seeds are
permuted together.
"""

from dataclasses import dataclass
from functools import cache
from itertools import permutations, product
from math import ceil, factorial, prod

import numpy as np

from recprism.summary.significance import LEVEL

_MOST_PERMUTATIONS = 2000
_ROUNDING = 1e-9


@dataclass(frozen=True)
class SeedTest:
    p: float
    low: float
    high: float
    """The 95% interval: the slopes, in units of r, that the test does not reject."""
    least_p: float
    """The smallest p that these runs could give."""


def permute_seeds(x: np.ndarray, y: np.ndarray, share_seeds: bool) -> SeedTest:
    """`x` and `y` are subjects × seeds, centred within subjects, and NaN where a run is missing.

    An easy split can raise both metrics for every model, which says nothing about the codes. So
    where subjects share their seeds, the link must also hold with each seed's mean removed.
    """
    present = ~np.isnan(x)
    x, y = (np.nan_to_num(each) / np.sqrt(np.nansum(each**2)) for each in (x, y))
    orders = _orders(present.tobytes(), present.shape, share_seeds)
    tests = [_test(x, y, orders)]
    if share_seeds:
        own_x, own_y = _less_seed_means(x, present), _less_seed_means(y, present)
        if min(np.linalg.norm(own_x), np.linalg.norm(own_y)) < _ROUNDING:
            return SeedTest(1, -1, 1, 1)
        tests.append(_test(own_x, own_y, orders))
    low, high = min(test.low for test in tests), max(test.high for test in tests)
    agree = len({np.sign(test.low + test.high) for test in tests if test.p < LEVEL}) < 2
    p = max(test.p for test in tests) if agree else 1
    return SeedTest(p, max(low, -1), min(high, 1), max(test.least_p for test in tests))


def _less_seed_means(values: np.ndarray, present: np.ndarray) -> np.ndarray:
    """The residuals of a least-squares fit of one level for each subject and one for each seed."""
    subjects, seeds = np.nonzero(present)
    design = np.hstack([np.eye(len(present))[subjects], np.eye(present.shape[1])[seeds]])
    residuals = np.zeros_like(values)
    residuals[present] = values[present] - design @ np.linalg.lstsq(design, values[present])[0]
    return residuals


def _test(x: np.ndarray, y: np.ndarray, orders: np.ndarray) -> SeedTest:
    """The first order is the observed one."""
    moved = x.ravel()[orders]
    with_y, with_x = moved @ y.ravel(), moved @ x.ravel()
    p = np.mean(np.abs(with_y) >= np.abs(with_y[0]) - _ROUNDING)
    # Taking slope · x from y, an order is as extreme as the observed one between two slopes.
    is_same = np.abs(with_x) >= with_x[0] * (1 - _ROUNDING)
    ends = [
        (with_y[0] + s * with_y[~is_same]) / (with_x[0] + s * with_x[~is_same]) for s in (1, -1)
    ]
    needed = ceil(LEVEL * len(orders) - _ROUNDING) - int(is_same.sum())
    if needed < 1:
        return SeedTest(float(p), -1, 1, float(is_same.mean()))
    low, high = np.sort(np.minimum(*ends))[needed - 1], np.sort(np.maximum(*ends))[-needed]
    return SeedTest(float(p), float(low), float(high), float(is_same.mean()))


@cache
def _orders(cells: bytes, shape: tuple[int, int], share_seeds: bool) -> np.ndarray:
    """Permutations × flattened cells: all of them, or a fixed sample. The first moves nothing."""
    present = np.frombuffer(cells, bool).reshape(shape)
    places = np.arange(present.size).reshape(shape)
    if share_seeds:  # seeds can change places only if they lack the same runs
        kinds = np.unique(present, axis=1, return_inverse=True)[1].ravel()
        blocks = [places[:, kinds == kind] for kind in np.unique(kinds[present.any(axis=0)])]
    else:
        blocks = [row[None, has] for row, has in zip(places, present, strict=True) if has.any()]
    sizes = [block.shape[1] for block in blocks]
    if prod(map(factorial, sizes)) <= _MOST_PERMUTATIONS:
        every = product(*(permutations(range(size)) for size in sizes))
        moves = [np.array(of_block) for of_block in zip(*every, strict=True)]
    else:
        rng = np.random.default_rng(0)
        moves = [np.tile(np.arange(size), (_MOST_PERMUTATIONS, 1)) for size in sizes]
        for of_block in moves:
            of_block[1:] = rng.permuted(of_block[1:], axis=1)
    orders = np.tile(places.ravel(), (len(moves[0]), 1))
    for block, of_block in zip(blocks, moves, strict=True):
        orders[:, block] = block[:, of_block].swapaxes(0, 1)
    return orders
