"""A probe predicts one factor from the codes. What all kinds of probe have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class Probe(ABC):
    """A classifier fitted on all users, with the ROC AUC of its settings on held-out users."""

    model: Any
    held_out_auc: float

    @abstractmethod
    def probability(self, codes: np.ndarray) -> np.ndarray:
        """The chance that each row's user has the factor."""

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


def stratified_halves(held: np.ndarray) -> list[np.ndarray]:
    """The sorted rows of two random folds, each with half of the factor's holders.

    They are the same for every seed, so that given codes always get the same probes.
    """
    shuffled = np.random.default_rng(0).permutation(len(held))
    by_class = shuffled[np.argsort(held[shuffled], kind="stable")]
    return [np.sort(by_class[start::2]) for start in (0, 1)]


def roc_auc(held: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a holder outscores a user without the factor; ties count half."""
    others, holders = np.sort(scores[~held]), np.sort(scores[held])
    beaten = np.searchsorted(others, holders, "left") + np.searchsorted(others, holders, "right")
    return float(beaten.mean() / (2 * len(others)))


def beats_chance(auc: float, held: np.ndarray) -> bool:
    """Whether an AUC is three standard errors of the Mann–Whitney statistic above one half."""
    holders = int(held.sum())
    return auc > 0.5 + 3 * ((len(held) + 1) / (12 * holders * (len(held) - holders))) ** 0.5


def sigmoid(margin: np.ndarray) -> np.ndarray:
    # Through tanh, which cannot overflow and is several times as fast as SciPy's expit.
    return 0.5 + 0.5 * np.tanh(0.5 * margin)
