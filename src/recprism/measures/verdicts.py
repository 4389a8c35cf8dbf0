"""Whether a score beats its nulls: one rule, for an audit and for all the seeds of a study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

import numpy as np
from scipy.special import fdtri, stdtr, stdtrit

LEVEL = 0.05
POWER = 0.8
# The level is shared between the two sides, and most of it goes to the question that users ask.
_UPPER_TAIL, _LOWER_TAIL = 0.04, 0.01
_CONFIDENCE_IN_SPREAD = 0.75
_LEAST_ERROR = 1e-6  # draws that are equal but for rounding have no spread to go by


class Draws(TypedDict):
    """One measure of one set of codes, and of each draw of its nulls."""

    score: float
    rotated: list[float]
    shuffled: list[float]
    untrained: list[float]
    """For the code of a sparse autoencoder, the same through random dictionaries."""


@dataclass(frozen=True)
class Verdict:
    word: Literal["above", "within", "below"]
    p: float
    """Under 0.05 exactly when the verdict is "above"."""
    low: float
    high: float
    """The range of scores that the null explains: rotations, or for informativeness shuffles."""
    detectable: float
    """The excess over that null's mean that would be found four times in five."""
    obstacle: str | None = None
    """Why a score outside the range is still "within"."""


class _Comparison:
    """A t-test of the runs' mean score against their draws of one null.

    Scores are bounded and skewed, so they are compared as arcsin √score.
    """

    def __init__(
        self, runs: Sequence[Draws], null: Literal["rotated", "shuffled", "untrained"]
    ) -> None:
        scores = _angle(np.array([run["score"] for run in runs]))
        draws = _angle(np.array([run[null] for run in runs]))
        count, each = draws.shape
        self.freedom = count * (each - 1)
        self.centre = float(draws.mean())
        excesses = scores - draws.mean(axis=1)
        of_one_run = draws.var(axis=1, ddof=1).mean() * (1 + 1 / each)
        variance = _variance_of_mean(excesses, of_one_run, self.freedom)
        self.error = max(variance**0.5, _LEAST_ERROR)
        t = excesses.mean() / self.error
        self.p_above = min(1.0, float(stdtr(self.freedom, -t)) * LEVEL / _UPPER_TAIL)
        self.p_below = min(1.0, float(stdtr(self.freedom, t)) * LEVEL / _LOWER_TAIL)

    def score_at(self, *quantiles: float) -> float:
        """The null's centre, moved by the sum of these quantiles of its error."""
        angle = self.centre + self.error * stdtrit(self.freedom, quantiles).sum()
        return float(np.sin(np.clip(angle, 0, np.pi / 2)) ** 2)


def _angle(scores: np.ndarray) -> np.ndarray:
    return np.arcsin(np.sqrt(scores.clip(0, 1)))


def _variance_of_mean(excesses: np.ndarray, of_one_run: float, freedom: int) -> float:
    """Seeds count as independent only as far as they are seen to differ.

    A model may find the same axes with every seed, and then five runs are one draw of chance.
    What surely varies between the seeds averages out; the rest is taken to be shared.
    """
    count = len(excesses)
    if count == 1:
        return of_one_run
    between = excesses.var(ddof=1) / fdtri(count - 1, freedom, _CONFIDENCE_IN_SPREAD)
    return max(of_one_run - between * (count - 1) / count, of_one_run / count)


def why_no_verdict(measure: str, draws: Mapping[str, Draws]) -> str | None:
    """None if a run has the draws that `judge` needs."""
    if measure not in draws or "informativeness" not in draws:
        return "the study lacks this measure's nulls"
    needs_rotations = measure != "informativeness"
    if len(draws[measure]["shuffled"]) < 2 or (
        needs_rotations and len(draws[measure]["rotated"]) < 2
    ):
        return "a verdict needs two rotations and two shuffles"
    return None


def judge(measure: str, runs: Sequence[Mapping[str, Draws]]) -> Verdict:
    """Codes are "above" if they are informative and beat every null; p is the largest of these.

    They are "below" if they are informative and rotations beat them. A rotation keeps all
    information, so informativeness itself is held against the shuffles alone.
    """
    informative = _Comparison([run["informativeness"] for run in runs], "shuffled")
    tests = {"shuffled": informative}
    if measure != "informativeness":
        own = [run[measure] for run in runs]
        tests = {"rotated": _Comparison(own, "rotated"), "shuffled": _Comparison(own, "shuffled")}
        if own[0].get("untrained"):
            tests["untrained"] = _Comparison(own, "untrained")
    first = next(iter(tests.values()))

    p = max(test.p_above for test in (informative, *tests.values()))
    is_below = max(informative.p_above, first.p_below) < LEVEL
    obstacle = None
    if informative.p_above >= LEVEL and first is not informative:
        obstacle = "the codes predict the factors no better than shuffled codes do"
    elif p >= LEVEL > first.p_above:
        obstacle = f"it does not beat {max(tests, key=lambda null: tests[null].p_above)} codes"
    found_from = max(test.score_at(1 - _UPPER_TAIL, POWER) for test in tests.values())
    return Verdict(
        "above" if p < LEVEL else "below" if is_below else "within",
        p,
        low=first.score_at(_LOWER_TAIL),
        high=first.score_at(1 - _UPPER_TAIL),
        detectable=found_from - first.score_at(0.5),
        obstacle=obstacle,
    )
