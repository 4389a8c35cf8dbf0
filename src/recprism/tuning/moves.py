"""The default search's proposals: change one setting of the best trial so far."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from recprism.models.space import Choice, Range, Space
from recprism.tuning.proposals import nearest
from recprism.tuning.trial import Trial, best_trial

_STEPS_PER_RANGE = 6
_LEAST_GAIN = 0.002  # of the score: following smaller gains would starve the other settings
_MOST_FAILURES = 4
_FAILURES_BEFORE_FAR = 2
_FAR_EVERY = 3


class Move(NamedTuple):
    name: str
    direction: int
    """Down (−1) or up (1); for a choice without an order, the place of the new value."""


def propose_move(
    space: Space, earlier: list[Trial], cost: Callable[[dict[str, Any]], float]
) -> Trial | None:
    """An untried neighbour of the best trial; None when it is time to look farther away.

    A move that has just gained is repeated. Otherwise the moves that failed least often come
    first, and the cheapest among those. Each failure halves a move's length.
    """
    best = best_trial(earlier)
    if best is None:
        return None
    failures, gained = _record(space, earlier)
    tried = [trial.settings for trial in earlier]
    neighbours = {
        move: settings
        for move, settings in _neighbours(space, best.settings, failures)
        if settings not in tried and failures[move] < _MOST_FAILURES
    }
    if not neighbours:
        return None
    move = min(neighbours, key=lambda m: (m != gained, failures[m], cost(neighbours[m])))
    if move != gained and failures[move] >= _FAILURES_BEFORE_FAR and len(earlier) % _FAR_EVERY == 0:
        return None
    return Trial(neighbours[move], "local")


def _record(space: Space, trials: list[Trial]) -> tuple[Counter[Move], Move | None]:
    """How often each move has failed, and the last trial's move if it gained."""
    failures = _presumed_failures(space)
    best = gained = None
    for trial in trials:
        origin, gained = best, None
        best = best_trial([origin, trial] if origin else [trial])
        if origin is None or trial.proposed_by != "local":
            if best is trial:
                failures = _presumed_failures(space)
            continue
        [name] = [name for name in space if trial.settings[name] != origin.settings[name]]
        before, after = origin.settings[name], trial.settings[name]
        move = Move(name, _direction(space[name], before, after))
        if best is trial:
            failures[Move(name, _direction(space[name], after, before))] += 1
        if best is trial and (trial.score or 0) > (origin.score or 0) * (1 + _LEAST_GAIN):
            gained = move
        else:
            failures[move] += 1
    return failures, gained


def _presumed_failures(space: Space) -> Counter[Move]:
    """The batch size waits a round, since the learning rate already sets the pace."""
    is_redundant = {"batch_size", "learning_rate"} <= space.keys()
    return Counter([Move("batch_size", 1), Move("batch_size", -1)] if is_redundant else [])


def _neighbours(
    space: Space, origin: dict[str, Any], failures: Counter[Move]
) -> Iterator[tuple[Move, dict[str, Any]]]:
    for name, values in sorted(space.items()):
        now = origin[name]
        if isinstance(values, Range):
            for move in (Move(name, 1), Move(name, -1)):
                share = move.direction / _STEPS_PER_RANGE / 2 ** failures[move]
                yield move, origin | {name: _shifted(values, now, share)}
            continue
        others = list(values.values)
        if values.is_numeric:
            others = sorted(v for v in others if v > now)[:1]
            others += sorted(v for v in values.values if v < now)[-1:]
        for other in others:
            yield Move(name, _direction(values, now, other)), origin | {name: other}


def _direction(values: Range | Choice, before: Any, after: Any) -> int:
    if isinstance(values, Choice) and not values.is_numeric:
        return values.values.index(after)
    return 1 if after > before else -1


def _shifted(values: Range, value: float, share: float) -> float:
    """By a share of the range, and by at least one of its steps."""
    if values.log:
        shift = value * ((values.high / values.low) ** share - 1)
    else:
        shift = (values.high - values.low) * share
    return nearest(values, value + math.copysign(max(abs(shift), values.step or 0), share))
