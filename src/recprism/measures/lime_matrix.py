"""Mean absolute LIME coefficients of all users, at `LimeTabularExplainer`'s defaults.

LIME (Ribeiro et al., 2016) draws each dimension of a neighbour from a random quartile, and
regresses the probe's probability on whether that is the user's own quartile, with a weight that
falls by a constant ratio for each mismatch. The draws do not depend on the user, so users share
them, and the probes' predictions with them. `rows` limits the mean to some of the users.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from recprism.measures.probes import Probe

QUARTILES = 4
_POINTS_PER_GROUP = 64  # points that share one grid
_STEPS_PER_QUARTILE = 4
_NEIGHBOURHOODS = 32  # with few, their own noise would not average out over users
_CELLS_PER_BLOCK = 2**20
_EVERYONE = slice(None)


class Quartiles:
    """LIME's picture of the codes: a truncated normal in each quartile of each dimension.

    The tables are dimensions × quartiles. Ties can leave a quartile empty, with frequency 0.
    """

    def __init__(self, codes: np.ndarray):
        edges = np.quantile(codes.astype(np.float64), np.linspace(0, 1, QUARTILES + 1), axis=0).T
        self.of_user = (codes[..., None] > edges[:, 1:-1]).sum(axis=2, dtype=np.uint8)
        self.frequency, self._mean, self._spread = np.zeros((3, len(edges), QUARTILES))
        for quartile in range(QUARTILES):
            members = self.of_user == quartile
            count = members.sum(axis=0).clip(1)
            mean = codes.sum(axis=0, where=members, dtype=np.float64) / count
            variance = np.square(codes - mean).sum(axis=0, where=members) / count
            self.frequency[:, quartile] = members.mean(axis=0)
            self._mean[:, quartile] = mean
            self._spread[:, quartile] = np.sqrt(variance) + 1e-11
        self._start = ndtr((edges[:, :-1] - self._mean) / self._spread)
        self._end = ndtr((edges[:, 1:] - self._mean) / self._spread)
        # The kernel is exp(−mismatches / 2 width²), with width 0.75 √dimensions.
        self.log_ratio = np.float32(1 / (2 * 0.75**2 * len(edges)))

    def value(self, quartile: np.ndarray, position: np.ndarray) -> np.ndarray:
        """The values at positions in [0, 1) within quartiles; both are dimensions × draws."""
        mean, spread, start, end = (
            np.take_along_axis(table, quartile, axis=1)
            for table in (self._mean, self._spread, self._start, self._end)
        )
        level = (start + position * (end - start)).clip(1e-12, 1 - 1e-12)
        return (mean + spread * ndtri(level)).astype(np.float32)

    def draw(self, uniform: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Neighbours' quartiles and values from uniform numbers, all dimensions × draws."""
        below = self.frequency.cumsum(axis=1) - self.frequency
        quartile = (uniform[..., None] >= below[:, None, 1:]).sum(axis=2)
        start, width = (np.take_along_axis(t, quartile, axis=1) for t in (below, self.frequency))
        return quartile, self.value(quartile, (uniform - start) / width)


def lime_limit(
    probes: list[Probe],
    codes: np.ndarray,
    budget: int,
    rng: np.random.Generator,
    rows: slice = _EVERYONE,
) -> np.ndarray:
    """Dimension × factor: what LIME's mean absolute coefficient tends to as its samples grow.

    Under the weights the dimensions stay independent, so a coefficient is a difference of two
    weighted means: with the dimension in the user's quartile, and outside it. Both are taken at
    the same points, moving that dimension alone. The other dimensions' noise cancels, and a
    dimension that the probe ignores gets exactly 0, however many there are.
    """
    quartiles = Quartiles(codes)
    users, dimensions = codes[rows].shape
    groups = -(-budget // _POINTS_PER_GROUP)
    drawn, points = quartiles.draw(_stratified((dimensions,), groups * _POINTS_PER_GROUP, rng))
    grid = _grid(quartiles, groups, rng)
    matched = drawn[:, None] == np.arange(QUARTILES)[:, None]  # dimensions × quartiles × points
    # A dimension that is being moved must not count towards the point's weight.
    unweight = np.exp(-quartiles.log_ratio * matched.astype(np.float32))
    effects = [
        _effects(probe, points.reshape(dimensions, groups, -1), grid, quartiles) for probe in probes
    ]
    for used, effect in effects:
        effect *= unweight[used]

    total = np.zeros((dimensions, len(probes)))
    flat_matched = matched.reshape(dimensions * QUARTILES, -1).astype(np.float32)
    for own in _blocks(quartiles.of_user[rows], max(drawn.shape[1], dimensions * QUARTILES)):
        one_hot = (own[..., None] == np.arange(QUARTILES)).reshape(len(own), -1)
        weights = np.exp(quartiles.log_ratio * (one_hot.astype(np.float32) @ flat_matched))
        norm = _weighted_sums(weights, unweight, own)
        for factor, (used, effect) in enumerate(effects):
            coefficients = _weighted_sums(weights, effect, own[:, used]) / norm[:, used]
            total[used, factor] += np.abs(coefficients).sum(axis=0, dtype=np.float64)
    return total / users


def lime_sampled(
    probes: list[Probe],
    codes: np.ndarray,
    samples: int,
    rng: np.random.Generator,
    rows: slice = _EVERYONE,
) -> np.ndarray:
    """Dimension × factor: LIME's mean absolute coefficient from a fixed number of samples.

    As in `lime`, the first sample is the user, and the fit is a ridge regression of strength 1.
    """
    quartiles = Quartiles(codes)
    users, dimensions = codes[rows].shape
    explained = rng.permutation(np.arange(len(codes))[rows])
    at_users = np.column_stack([probe.probability(codes) for probe in probes])
    total = np.zeros((dimensions, len(probes)))
    for sharing in np.array_split(explained, min(users, _NEIGHBOURHOODS)):
        drawn, points = quartiles.draw(rng.random((dimensions, samples)))
        drawn = drawn.astype(np.uint8)
        chance = np.column_stack([probe.probability(points.T) for probe in probes])
        chance = chance.astype(np.float32)
        for block in _blocks(sharing, dimensions * max(samples, dimensions)):
            # Mismatches give the same magnitudes as matches, and exact zeros where there are none.
            differs = (quartiles.of_user[block, :, None] != drawn).astype(np.float32)
            differs[..., 0] = 0
            weights = np.exp(-quartiles.log_ratio * differs.sum(axis=1, keepdims=True))
            differs -= differs @ weights.mT / weights.sum(axis=2, keepdims=True)
            weighted = differs * weights
            moments = weighted @ chance + weighted[..., :1] * (at_users[block, None] - chance[0])
            coefficients = np.linalg.solve(weighted @ differs.mT + np.eye(dimensions), moments)
            total += np.abs(coefficients).sum(axis=0)
    return total / users * [probe.importance().any() for probe in probes]


def _stratified(shape: tuple[int, ...], count: int, rng: np.random.Generator) -> np.ndarray:
    """Uniform numbers with, along a last axis, one in each of `count` equal intervals."""
    strata = rng.permuted(np.broadcast_to(np.arange(count), (*shape, count)), axis=-1)
    return (strata + rng.random(strata.shape)) / count


def _grid(quartiles: Quartiles, groups: int, rng: np.random.Generator) -> np.ndarray:
    """Dimensions × groups × steps: a few values in each quartile, offset from group to group."""
    dimensions = len(quartiles.frequency)
    offset = _stratified((dimensions, QUARTILES * _STEPS_PER_QUARTILE), groups, rng).mT
    quartile, step = np.divmod(np.indices(offset.shape)[2], _STEPS_PER_QUARTILE)
    position = (step + offset) / _STEPS_PER_QUARTILE
    values = quartiles.value(quartile.reshape(dimensions, -1), position.reshape(dimensions, -1))
    return values.reshape(offset.shape)


def _effects(
    probe: Probe, points: np.ndarray, grid: np.ndarray, quartiles: Quartiles
) -> tuple[np.ndarray, np.ndarray]:
    """The dimensions that matter, and for each, quartiles × points: the probability with the
    dimension inside the quartile less that with it outside."""
    _, groups, count = points.shape
    used, effects = [], []
    for dimension, chance in probe.sweep(points, grid):
        frequency = quartiles.frequency[dimension]
        if frequency.max() < 1:  # or else there is no outside
            contrast = (np.eye(QUARTILES) - frequency) / (1 - frequency[:, None])
            by_step = contrast.repeat(_STEPS_PER_QUARTILE, axis=1) / _STEPS_PER_QUARTILE
            used.append(dimension)
            effects.append((by_step.astype(np.float32) @ chance).transpose(1, 0, 2))
    shape = (len(used), QUARTILES, groups * count)
    return np.array(used, dtype=int), np.array(effects, dtype=np.float32).reshape(shape)


def _weighted_sums(weights: np.ndarray, table: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Users × dimensions: each user's weighted sum over points, at the user's own quartiles."""
    sums = weights @ table.reshape(-1, table.shape[2]).T
    return np.take_along_axis(sums, own + QUARTILES * np.arange(len(table)), axis=1)


def _blocks(rows: np.ndarray, cells_per_row: int) -> list[np.ndarray]:
    size = max(1, _CELLS_PER_BLOCK // cells_per_row)
    return [rows[start : start + size] for start in range(0, len(rows), size)]
