"""A probe predicts one factor from the codes. What all kinds of probe have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class Probe(ABC):
    """A predictor fitted on all users, with the ROC AUC of its settings on held-out users."""

    model: Any
    held_out_auc: float

    @abstractmethod
    def probability(self, codes: np.ndarray) -> np.ndarray:
        """The chance that each row's user has the factor, or their expected percentile in it."""

    @abstractmethod
    def importance(self) -> np.ndarray:
        """How much the probe rests on each dimension, on any scale."""

    @abstractmethod
    def shap_values(self, codes: np.ndarray) -> np.ndarray:
        """Users × dimensions, with no background sample."""

    @abstractmethod
    def sweep(self, points: np.ndarray, grid: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Probabilities as one dimension at a time moves over a grid and the others stay.

        `points` is dimensions × groups × points, and `grid` dimensions × groups × steps.
        Yields each dimension that the probe uses, with an array of groups × steps × points.
        """

    def shap_explanation(self, codes: np.ndarray, background: np.ndarray) -> Any:
        """The `shap` package's interventional explanation, against every background row."""
        import shap

        masker = shap.maskers.Independent(background, max_samples=len(background))
        explainer = shap.Explainer(self.model, masker)
        # The check compares in single precision, and refuses sound values over its rounding.
        options = {"check_additivity": False} if isinstance(explainer, shap.TreeExplainer) else {}
        explanation = explainer(codes, **options)
        return explanation[..., 1] if explanation.values.ndim == 3 else explanation


def sigmoid(margin: np.ndarray) -> np.ndarray:
    # Through tanh, which cannot overflow and is several times as fast as SciPy's expit.
    return 0.5 + 0.5 * np.tanh(0.5 * margin)
