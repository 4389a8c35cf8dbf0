"""Choosing, without test data, which dimension to push for each tag and how far."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from recprism.dimensions.panel import DEPTH, TOP, ExpectedGain, Panel, shares_of
from recprism.effectiveness.ranking import NO_ITEM
from recprism.models.base import as_array

ALLOWED_LOSS = 0.1
_CANDIDATES = 2  # for each group
_CONTENDERS = 100  # the items of a user's that a push could bring into the top 10
_PROBE_USERS = 16
_MOST_TRIES = 10
_CLOSE = 0.03  # the rest of the way to the allowed loss is interpolated


@dataclass(frozen=True)
class Control:
    axis: int
    strength: float
    """Signed, in standard deviations."""


@dataclass(frozen=True)
class _Try:
    strength: float
    loss: float
    shares: np.ndarray


class Chooser:
    def __init__(self, panel: Panel, rates: np.ndarray, members: np.ndarray) -> None:
        """`rates` are the hit rates by rank, and `members` is items × groups."""
        self.panel, self.members = panel, members
        lists, scores = panel.ranked(DEPTH)
        self.gain = ExpectedGain(lists, rates)
        self.start = _Try(0, 0, shares_of(lists[:, :TOP], members))
        lists, scores = lists[:, :_CONTENDERS], scores[:, :_CONTENDERS]
        is_item = lists != NO_ITEM
        self.exposure = np.bincount(lists[is_item], minlength=len(members)) / is_item.sum()
        self.spread = float(np.ma.array(scores, mask=~is_item).std(axis=1).mean()) or 1.0

    def best_controls(self, axes: np.ndarray) -> list[Control]:
        """For each group, the signed axis that raises its share most for the allowed loss.

        Only the axes whose effect on the scores is most like some group are tried in full.
        """
        effects, members = self._centred(self._effects(axes)), self._centred(self.members.T)
        sizes = np.sqrt(effects**2 @ self.exposure).clip(1e-6 * self.spread)
        likeness = (members * self.exposure) @ effects.T / sizes
        ranking = np.argsort(np.hstack([-likeness, likeness]), kind="stable")
        controls, shares = [], []
        for candidate in np.unique(ranking[:, :_CANDIDATES]).tolist():
            axis, sign = candidate % len(axes), 1 if candidate < len(axes) else -1
            push = partial(self._pushed, sign * axes[axis])
            found = self._calibrate(push, guess=self.spread / sizes[axis] / 2)
            controls.append(Control(axis, sign * found.strength))
            shares.append(found.shares)
        return [controls[best] for best in np.argmax(shares, axis=0)]

    def best_bonus(self, group: int) -> np.ndarray:
        """What may be added straight to the scores of a group's items."""
        members = self.members[:, group]
        found = self._calibrate(lambda bonus: self.panel.with_bonus(bonus * members), self.spread)
        return (found.strength * members).astype(np.float32)

    def _pushed(self, direction: np.ndarray, strength: float) -> np.ndarray:
        return self.panel.pushed(strength * direction)

    def _effects(self, axes: np.ndarray) -> np.ndarray:
        """Axes × items: the mean change of a few users' scores over one deviation."""
        panel = self.panel
        encoded = panel.chunks[0][1][:_PROBE_USERS]

        def mean_scores(offset: np.ndarray) -> np.ndarray:
            return as_array(panel.decode(panel.coded.moved(encoded, offset))).mean(axis=0)

        return np.array([mean_scores(axis / 2) - mean_scores(-axis / 2) for axis in axes], float)

    def _centred(self, rows: np.ndarray) -> np.ndarray:
        return rows - (rows @ self.exposure)[:, None]

    def _calibrate(self, push: Callable[[float], np.ndarray], guess: float) -> _Try:
        """The strength that costs the allowed loss, or the last one tried if none does."""
        weak, strong, strength = self.start, None, float(guess)
        for _ in range(_MOST_TRIES):
            lists = push(strength)
            tried = _Try(strength, 1 - self.gain.kept_by(lists), shares_of(lists, self.members))
            weak, strong = (tried, strong) if tried.loss < ALLOWED_LOSS else (weak, tried)
            if strong and abs(tried.loss - ALLOWED_LOSS) < _CLOSE:
                break
            strength = _between(weak, strong).strength if strong else 2 * strength
        return _between(weak, strong) if strong else weak


def _between(weak: _Try, strong: _Try) -> _Try:
    """At the allowed loss, whose root is nearly linear in the strength."""
    low, wanted, high = np.sqrt([max(weak.loss, 0), ALLOWED_LOSS, strong.loss])
    part = float((wanted - low) / (high - low))
    strength = weak.strength + part * (strong.strength - weak.strength)
    return _Try(strength, ALLOWED_LOSS, weak.shares + part * (strong.shares - weak.shares))
