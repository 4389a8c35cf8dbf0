"""Boosted trees of depth 3 as a table of leaves, on which SHAP and LIME are array algebra."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

DEPTH = 3
_USERS_PER_BLOCK = 128  # keeps the temporaries in the processor's cache

# A dimension's interval on the way to a leaf, and the share of users that its splits let through.
_Path = dict[int, tuple[float, float, float]]


@dataclass(frozen=True)
class Leaves:
    """A margin that is the sum of `value` over the leaves whose box holds the code.

    A box has DEPTH sides: intervals (`low`, `high`] on distinct dimensions, padded with sides
    that hold everything. The arrays that describe sides are DEPTH × leaves.
    """

    value: np.ndarray
    dimension: np.ndarray
    low: np.ndarray
    high: np.ndarray
    share: np.ndarray

    @classmethod
    def from_trees(cls, trees: list[dict[str, Any]]) -> Leaves:
        """Flatten trees in the form of LightGBM's `dump_model`."""
        values: list[float] = []
        sides: list[float] = []

        def descend(node: dict[str, Any], path: _Path) -> None:
            if "leaf_value" in node:
                values.append(node["leaf_value"])
                for dimension, side in path.items():
                    sides.extend((dimension, *side))
                sides.extend((0, -np.inf, np.inf, 1) * (DEPTH - len(path)))
                return
            dimension, cut = node["split_feature"], node["threshold"]
            low, high, share = path.get(dimension, (-np.inf, np.inf, 1))
            for branch, start, end in (("left_child", low, cut), ("right_child", cut, high)):
                child = node[branch]
                passed = users_in(child) / users_in(node)
                descend(child, {**path, dimension: (start, end, share * passed)})

        for tree in trees:
            descend(tree, {})
        dimension, low, high, share = np.reshape(sides, (-1, DEPTH, 4)).T.copy()
        value = np.array(values, dtype=np.float32)
        return cls(value, dimension.astype(int), _round_down(low), _round_down(high), share)

    def shap_values(self, codes: np.ndarray) -> np.ndarray:
        """Path-dependent SHAP values (Lundberg et al., 2020), equal to LightGBM's own.

        A leaf's expected contribution is a product over its sides of `share` if the dimension
        is hidden, and of `share` + surprise if it is known. Multiplied out, that gives one term
        for each set of sides, and Shapley's rule divides a term equally within its set.
        """
        teams = [team for size in range(DEPTH) for team in combinations(range(DEPTH), size + 1)]
        leaves = np.arange(len(self.value))
        credit = np.zeros((codes.shape[1], len(teams), len(leaves)), dtype=np.float32)
        for index, team in enumerate(teams):
            portion = self.value * np.delete(self.share, team, axis=0).prod(axis=0) / len(team)
            for side in team:
                credit[self.dimension[side], index, leaves] += portion
        used = np.unique(self.dimension)
        of_used = credit[used].reshape(len(used), -1)

        share = self.share.astype(np.float32)[..., None]
        values = np.zeros(codes.shape, dtype=np.float32)
        for start in range(0, len(codes), _USERS_PER_BLOCK):
            block = slice(start, start + _USERS_PER_BLOCK)
            inside = self._inside(np.ascontiguousarray(codes[block].T))
            terms = np.empty((len(teams), *inside.shape[1:]), dtype=np.float32)
            np.subtract(inside, share, out=terms[:DEPTH])
            for index, team in list(enumerate(teams))[DEPTH:]:
                np.multiply(terms[teams.index(team[:-1])], terms[team[-1]], out=terms[index])
            values[block, used] = (of_used @ terms.reshape(of_used.shape[1], -1)).T
        return values

    def sweep(self, points: np.ndarray, grid: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """`Probe.sweep` for the margin. Moving a dimension touches only the leaves that cut it."""
        _, groups, count = points.shape
        inside = self._inside(points.reshape(len(points), -1))
        grid_inside = self._inside(grid.reshape(len(grid), -1))
        in_leaf = np.logical_and.reduce(inside).astype(np.float32)
        margin = self.value @ in_leaf
        cuts = np.isfinite(self.low) | np.isfinite(self.high)
        for dimension in np.unique(self.dimension[cuts]):
            side, leaf = np.nonzero(cuts & (self.dimension == dimension))
            rest = margin - self.value[leaf] @ in_leaf[leaf]
            other_sides = (inside[side - 1, leaf] & inside[side - 2, leaf]).astype(np.float32)
            steps = self.value[leaf, None] * grid_inside[side, leaf]
            moved = np.matmul(
                np.ascontiguousarray(steps.reshape(len(leaf), groups, -1).transpose(1, 2, 0)),
                other_sides.reshape(len(leaf), groups, count).transpose(1, 0, 2),
            )
            yield dimension, moved + rest.reshape(groups, 1, count)

    def _inside(self, points: np.ndarray) -> np.ndarray:
        """Sides × leaves × points, from dimensions × points."""
        values = points[self.dimension]
        return (values > self.low[..., None]) & (values <= self.high[..., None])


def users_in(node: dict[str, Any]) -> int:
    return node.get("internal_count") or node["leaf_count"]


def _round_down(cuts: np.ndarray) -> np.ndarray:
    """Single-precision cuts that part single-precision codes exactly as the given ones do."""
    nearest = cuts.astype(np.float32)
    return np.where(nearest > cuts, np.nextafter(nearest, -np.inf), nearest)
