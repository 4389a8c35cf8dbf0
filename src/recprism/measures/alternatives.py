"""The other probes: scikit-learn's random forest and logistic regression."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV

from recprism.factors.prediction import auc, stratified_halves
from recprism.measures.probes import Probe, sigmoid


@dataclass
class ForestProbe(Probe):
    def probability(self, codes: np.ndarray) -> np.ndarray:
        return _predict(self.model, codes)

    def importance(self) -> np.ndarray:
        return self.model.feature_importances_

    def shap_values(self, codes: np.ndarray) -> np.ndarray:
        import shap

        values = shap.TreeExplainer(self.model).shap_values(codes, check_additivity=False)
        return values[..., 1] if is_classifier(self.model) else values

    def sweep(self, points: np.ndarray, grid: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        rows = np.repeat(points.transpose(1, 2, 0)[:, None], grid.shape[2], axis=1)
        for dimension in np.flatnonzero(self.importance()).tolist():
            rows[..., dimension] = grid[dimension, ..., None]
            yield dimension, self.probability(rows.reshape(-1, len(points))).reshape(rows.shape[:3])
            rows[..., dimension] = points[dimension, :, None]


@dataclass
class LogisticProbe(Probe):
    @property
    def slopes(self) -> np.ndarray:
        return self.model.coef_.ravel()

    def link(self, margin: np.ndarray) -> np.ndarray:
        return sigmoid(margin)

    def probability(self, codes: np.ndarray) -> np.ndarray:
        return self.link(codes @ self.slopes + self.model.intercept_)

    def importance(self) -> np.ndarray:
        return np.abs(self.slopes)

    def shap_values(self, codes: np.ndarray) -> np.ndarray:
        return codes * self.slopes  # the codes are centred

    def sweep(self, points: np.ndarray, grid: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        margin = np.tensordot(self.slopes, points, 1) + self.model.intercept_
        for dimension, slope in enumerate(self.slopes):
            shift = grid[dimension, ..., None] - points[dimension, :, None]
            yield dimension, self.link(margin[:, None] + slope * shift)


@dataclass
class RidgeProbe(LogisticProbe):
    """Takes the logistic regression's place for a continuous factor."""

    def link(self, margin: np.ndarray) -> np.ndarray:
        return margin


def fit_forests(
    codes: np.ndarray, targets: Iterable[np.ndarray], rng: np.random.Generator
) -> list[Probe]:
    options = {"n_estimators": 50, "min_samples_leaf": 5, "random_state": rng.integers(2**31)}
    probes: list[Probe] = []
    for target in targets:
        forest = RandomForestClassifier if target.dtype == bool else RandomForestRegressor
        probes.append(
            ForestProbe(*_search(forest(**options), {"max_depth": [3, 6]}, codes, target))
        )
    return probes


def fit_logistic(codes: np.ndarray, targets: Iterable[np.ndarray]) -> list[Probe]:
    regression, penalties = LogisticRegression(max_iter=1000), {"alpha": [100, 10, 1, 0.1]}
    return [
        LogisticProbe(*_search(regression, penalties, codes, target))
        if target.dtype == bool
        else RidgeProbe(*_search(Ridge(), penalties, codes, target))
        for target in targets
    ]


def _predict(model: Any, codes: np.ndarray) -> np.ndarray:
    return model.predict_proba(codes)[:, 1] if is_classifier(model) else model.predict(codes)


def _search(
    model: Any, grid: dict[str, Any], codes: np.ndarray, target: np.ndarray
) -> tuple[Any, float]:
    """The model of least 2-fold loss, fitted on all users, and its held-out AUC."""
    first, second = stratified_halves(target)
    scoring = {
        "fit": "neg_log_loss" if is_classifier(model) else "neg_mean_squared_error",
        "auc": lambda fitted, rows, labels: auc(labels, _predict(fitted, rows)),
    }
    folds = [(first, second), (second, first)]
    search = GridSearchCV(model, grid, scoring=scoring, refit="fit", cv=folds).fit(codes, target)
    return search.best_estimator_, search.cv_results_["mean_test_auc"][search.best_index_]
