"""The other probes: scikit-learn's random forest and logistic regression."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV

from recprism.measures.probes import Probe, sigmoid, stratified_halves


@dataclass
class ForestProbe(Probe):
    def probability(self, codes: np.ndarray) -> np.ndarray:
        return self.model.predict_proba(codes)[:, 1]

    def importance(self) -> np.ndarray:
        return self.model.feature_importances_

    def shap_values(self, codes: np.ndarray) -> np.ndarray:
        import shap

        return shap.TreeExplainer(self.model).shap_values(codes, check_additivity=False)[..., 1]

    def sweep(self, points: np.ndarray, grid: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        rows = np.repeat(points.transpose(1, 2, 0)[:, None], grid.shape[2], axis=1)
        for dimension in np.flatnonzero(self.importance()).tolist():
            rows[..., dimension] = grid[dimension, ..., None]
            yield dimension, self.probability(rows.reshape(-1, len(points))).reshape(rows.shape[:3])
            rows[..., dimension] = points[dimension, :, None]


@dataclass
class LogisticProbe(Probe):
    def probability(self, codes: np.ndarray) -> np.ndarray:
        return sigmoid(self.model.decision_function(codes))

    def importance(self) -> np.ndarray:
        return np.abs(self.model.coef_[0])

    def shap_values(self, codes: np.ndarray) -> np.ndarray:
        return codes * self.model.coef_[0]  # the codes are centred

    def sweep(self, points: np.ndarray, grid: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        margin = np.tensordot(self.model.coef_[0], points, 1) + self.model.intercept_[0]
        for dimension, slope in enumerate(self.model.coef_[0]):
            shift = grid[dimension, ..., None] - points[dimension, :, None]
            yield dimension, sigmoid(margin[:, None] + slope * shift)


def fit_forests(codes: np.ndarray, factors: np.ndarray, rng: np.random.Generator) -> list[Probe]:
    forest = RandomForestClassifier(50, min_samples_leaf=5, random_state=rng.integers(2**31))
    grid = {"max_depth": [3, 6]}
    return [ForestProbe(*_search(forest, grid, codes, held)) for held in factors.T]


def fit_logistic(codes: np.ndarray, factors: np.ndarray) -> list[Probe]:
    regression = LogisticRegression(max_iter=1000)
    grid = {"C": [0.01, 0.1, 1, 10]}
    return [LogisticProbe(*_search(regression, grid, codes, held)) for held in factors.T]


def _search(
    model: Any, grid: dict[str, Any], codes: np.ndarray, held: np.ndarray
) -> tuple[Any, float]:
    """The model of least 2-fold log-loss, fitted on all users, and its held-out AUC."""
    first, second = stratified_halves(held)
    search = GridSearchCV(
        model,
        grid,
        scoring=["neg_log_loss", "roc_auc"],
        refit="neg_log_loss",
        cv=[(first, second), (second, first)],
    ).fit(codes, held)
    return search.best_estimator_, search.cv_results_["mean_test_roc_auc"][search.best_index_]
