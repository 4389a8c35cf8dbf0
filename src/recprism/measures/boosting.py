"""The default probe: LightGBM's boosted trees of depth 3, with the study's grid of settings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import lightgbm
import numpy as np

from recprism.factors.prediction import auc, beats_chance, stratified_halves
from recprism.measures.leaves import DEPTH, Leaves, users_in
from recprism.measures.probes import Probe, sigmoid

LEARNING_RATES = (0.1, 0.01, 0.001)
TREE_COUNTS = (10, 20, 50, 100)
PARAMETERS = {
    "metric": "none",
    "max_depth": DEPTH,
    "num_leaves": 2**DEPTH,
    "feature_pre_filter": False,
    "enable_bundle": False,
    "force_row_wise": True,
    "deterministic": True,
    "num_threads": 1,
    "verbosity": -1,
}


class TreeSettings(NamedTuple):
    learning_rate: float
    leaf_size: int
    trees: int


class HeldOutScore(NamedTuple):
    """A choice's results on held-out users. The least attempt is the best."""

    log_loss: float
    choice: TreeSettings
    auc: float


@dataclass
class BoostedProbe(Probe):
    choice: TreeSettings
    prevalence: float

    def probability(self, codes: np.ndarray) -> np.ndarray:
        return self.model.predict(codes, num_threads=1)

    def importance(self) -> np.ndarray:
        """scikit-learn's impurity importance: the fall in squared error of the residuals y − p.

        LightGBM's `gain` is weighted by the Hessian, and gives other scores. A leaf's value is a
        Newton step, so value × Hessian / learning rate recovers its sum of residuals.
        """
        fall = np.zeros(self.model.num_feature())

        def residuals(node: dict[str, Any], offset: float) -> float:
            if "leaf_value" in node:
                step = (node["leaf_value"] - offset) / self.choice.learning_rate
                return step * node.get("leaf_weight", 0)
            left, right = node["left_child"], node["right_child"]
            left_sum, right_sum = residuals(left, offset), residuals(right, offset)
            gap = left_sum / users_in(left) - right_sum / users_in(right)
            fall[node["split_feature"]] += (
                gap**2 * users_in(left) * users_in(right) / users_in(node)
            )
            return left_sum + right_sum

        log_odds = np.log(self.prevalence / (1 - self.prevalence))
        for index, tree in enumerate(self._trees):
            residuals(tree, log_odds if index == 0 else 0)  # the first tree holds the intercept
        return fall

    def shap_values(self, codes: np.ndarray) -> np.ndarray:
        return self._leaves.shap_values(codes)

    def sweep(self, points: np.ndarray, grid: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        for dimension, margin in self._leaves.sweep(points, grid):
            yield dimension, sigmoid(margin)

    @cached_property
    def _trees(self) -> list[dict[str, Any]]:
        return [tree["tree_structure"] for tree in self.model.dump_model()["tree_info"]]

    @cached_property
    def _leaves(self) -> Leaves:
        return Leaves.from_trees(self._trees)


def fit_boosted(
    codes: np.ndarray, targets: Iterable[np.ndarray], leaf_sizes: Sequence[int]
) -> list[Probe]:
    """One probe per target, chosen by 2-fold log-loss and then fitted on all users."""
    binned = lightgbm.Dataset(codes, params=PARAMETERS).construct()
    probes: list[Probe] = []
    for target in targets:
        binned.set_label(target.astype(np.float32))
        choice, held_out_auc = search(CrossValidation(binned, target), leaf_sizes)
        booster = _booster(binned, target, choice.learning_rate, choice.leaf_size)
        _grow(booster, choice.trees)
        probes.append(BoostedProbe(booster, held_out_auc, choice, target.mean()))
    return probes


class CrossValidation:
    """Two folds of users, each predicted from the other."""

    def __init__(self, binned: lightgbm.Dataset, target: np.ndarray):
        halves = stratified_halves(target)
        self.target = target
        self._labels = [target[rows] for rows in halves]
        self._folds = [binned.subset(rows.tolist()).construct() for rows in halves]

    def attempts(self, learning_rate: float, leaf_size: int) -> Iterator[HeldOutScore]:
        """An attempt for each tree count in turn; each adds trees to the one before."""
        boosters = [
            _booster(train, self.target, learning_rate, leaf_size).add_valid(test, "held out")
            for test, train in (self._folds, self._folds[::-1])
        ]
        for trees in TREE_COUNTS:
            losses, aucs = [], []
            for booster, labels in zip(boosters, self._labels, strict=True):
                _grow(booster, trees)
                chance = _held_out_probability(booster)
                losses.append(_log_loss(labels, chance))
                aucs.append(auc(labels, chance))
            choice = TreeSettings(learning_rate, leaf_size, trees)
            yield HeldOutScore(float(np.mean(losses)), choice, float(np.mean(aucs)))


def search(validation: CrossValidation, leaf_sizes: Sequence[int]) -> tuple[TreeSettings, float]:
    """The grid's best choice and its held-out AUC, skipping choices that are bound to lose.

    Trees are added until the loss rises. A tenth of the learning rate covers in 100 trees what
    the faster rate covers in 10, so it is tried only if that rate was at its best by then.

    Where nothing predicts the factor, the loss would pick ten near-copies of one tree, whose few
    arbitrary dimensions look disentangled. The largest probe, which spreads evenly, is used.
    """
    attempts = []
    for learning_rate in LEARNING_RATES:
        for leaf_size in leaf_sizes:
            previous = np.inf
            for attempt in validation.attempts(learning_rate, leaf_size):
                attempts.append(attempt)
                if attempt.log_loss > previous:
                    break
                previous = attempt.log_loss
        best = min(attempts)
        if not beats_chance(best.auc, validation.target):
            return TreeSettings(LEARNING_RATES[0], leaf_sizes[0], TREE_COUNTS[-1]), best.auc
        if best.choice.learning_rate > learning_rate or best.choice.trees > TREE_COUNTS[0]:
            break
    return best.choice, best.auc


def _log_loss(labels: np.ndarray, chance: np.ndarray) -> float:
    for_it, against = (np.log(p.clip(1e-15)) for p in (chance, 1 - chance))
    return float(-np.mean(labels * for_it + (1 - labels) * against))


def _booster(
    users: lightgbm.Dataset, target: np.ndarray, learning_rate: float, leaf_size: int
) -> lightgbm.Booster:
    # Cross-entropy is the same loss for labels between 0 and 1.
    objective = "binary" if target.dtype == bool else "cross_entropy"
    chosen = {"objective": objective, "learning_rate": learning_rate, "min_data_in_leaf": leaf_size}
    return lightgbm.Booster(PARAMETERS | chosen, users)


def _grow(booster: lightgbm.Booster, trees: int) -> None:
    for _ in range(trees - booster.current_iteration()):
        if booster.update():  # no split is left to make
            break


def _held_out_probability(booster: lightgbm.Booster) -> np.ndarray:
    """LightGBM keeps these up to date as trees are added, but shows them only to a metric."""
    seen = []

    def metric(probability: np.ndarray, _: lightgbm.Dataset) -> tuple[str, float, bool]:
        seen.append(probability)
        return "", 0.0, False

    booster.eval_valid(metric)
    return seen[0]
