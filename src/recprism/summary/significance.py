"""Student's t, and corrections for many tests."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import stdtr, stdtrit

LEVEL = 0.05


class Hypothesis(ABC):
    """A test's p-value, before and after the correction for its family."""

    p_adjusted: float | None

    @property
    @abstractmethod
    def p_to_adjust(self) -> float | None:
        """None if there could be no test."""

    @property
    def is_significant(self) -> bool:
        return self.p_adjusted is not None and self.p_adjusted < LEVEL


def adjust(family: Sequence[Hypothesis], correction: Callable[[list[float]], list[float]]) -> None:
    """Those that could not be tested do not count."""
    tested = [(row, row.p_to_adjust) for row in family if row.p_to_adjust is not None]
    if tested:
        for (row, _), p in zip(tested, correction([p for _, p in tested]), strict=True):
            row.p_adjusted = p


def two_sided_p(t: float, freedom: int) -> float:
    return float(2 * stdtr(freedom, -abs(t)))


def critical_t(freedom: int) -> float:
    """The multiple of a standard error that gives a 95% interval."""
    return float(stdtrit(freedom, 1 - LEVEL / 2))


def benjamini_hochberg(p: Sequence[float]) -> list[float]:
    """Adjusted p-values that bound the expected share of false discoveries."""
    order = np.argsort(p)[::-1]
    scaled = np.take(p, order) * len(p) / np.arange(len(p), 0, -1)
    return np.minimum.accumulate(scaled).clip(max=1)[np.argsort(order)].tolist()


def holm(p: Sequence[float]) -> list[float]:
    """Adjusted p-values that bound the chance of any false discovery."""
    order = np.argsort(p)
    scaled = np.take(p, order) * np.arange(len(p), 0, -1)
    return np.maximum.accumulate(scaled).clip(max=1)[np.argsort(order)].tolist()
