"""The default search's proposals: change one setting of the origin, a good and cheap trial."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from recprism.models.space import Choice, Range, Space
from recprism.tuning.origin import merit, origin_of
from recprism.tuning.proposals import nearest
from recprism.tuning.trial import LEAST_GAIN, Trial

_STEPS_PER_RANGE = 6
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
    """An untried neighbour of the origin; None when it is time to look farther away.

    A move that has just gained is repeated. Otherwise the moves that failed least often come
    first, and the cheapest among those. Each failure halves a move's length.
    """
    origin = origin_of(earlier)
    if origin is None:
        return None
    failures, gained = _record(space, earlier)
    tried = [trial.settings for trial in earlier]
    neighbours = {
        move: settings
        for move, settings in _neighbours(space, origin.settings, failures)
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
    failures = _presumed_failures(space, trials[0].settings)
    origin = gained = None
    for trial in trials:
        before, gained = origin, None
        origin = origin_of([before, trial] if before else [trial])
        if before is None or trial.proposed_by != "local":
            if origin is trial:
                failures = _presumed_failures(space, trial.settings)
            continue
        [name] = [name for name in space if trial.settings[name] != before.settings[name]]
        old, new = before.settings[name], trial.settings[name]
        move = Move(name, _direction(space[name], old, new))
        margin = LEAST_GAIN * abs(merit(before))
        # A setting that made no difference one way will hardly make one the other way.
        is_flat = abs((trial.score or 0) - (before.score or 0)) < margin / 2
        if origin is trial or is_flat:
            failures[Move(name, _direction(space[name], new, old))] += 1
        if origin is trial and merit(trial) > merit(before) + margin:
            gained = move
        else:
            failures[move] += 1
    return failures, gained


def _presumed_failures(space: Space, start: dict[str, Any]) -> Counter[Move]:
    """Moves that seldom gain wait a round.

    The batch size adds little to the learning rate, which sets the same pace. And a setting that
    starts at the top of its range, such as a code's width, is one of which more is better.
    """
    waiting = [
        Move(name, -1)
        for name, values in space.items()
        if isinstance(values, Range) and start[name] == values.high
    ]
    if {"batch_size", "learning_rate"} <= space.keys():
        waiting += [Move("batch_size", 1), Move("batch_size", -1)]
    return Counter(set(waiting))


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
