"""From a user's wish, such as `{"z3": 2}` or `{"Horror": -1}`, to an offset of the state."""

import math
import re
from collections.abc import Callable, Mapping
from numbers import Real

import numpy as np

from recprism.errors import InputError
from recprism.messages import as_list, dimension_names

_LEADING = re.compile(r" vs | \(like | \+\d+$")  # where the tags of a name's high end stop


def offset_of(
    steer: Mapping[str, float], controls: np.ndarray, names: Callable[[], list[str]]
) -> np.ndarray:
    """`names` gives the dimensions' names, and is called only if one is needed."""
    if not isinstance(steer, Mapping):
        raise InputError(f'`steer` maps dimensions to amounts, as {{"z3": 2}} does, not {steer!r}.')
    numbered, amounts = dimension_names(len(controls)), np.zeros(len(controls))
    for key, amount in steer.items():
        if not isinstance(amount, Real) or not math.isfinite(amount):
            raise InputError(f"steer: {key} needs a number of standard deviations, not {amount!r}.")
        wanted = str(key).strip().casefold()
        at = numbered.index(wanted) if wanted in numbered else _by_name(str(key), names())
        amounts[at] += float(amount)
    return amounts @ controls


def _by_name(key: str, names: list[str]) -> int:
    """A whole name; or else one of the tags that a name lists first, if only one name does."""
    wanted, folded = key.strip().casefold(), [name.casefold() for name in names]
    found = [at for at, name in enumerate(folded) if name == wanted] or [
        at for at, name in enumerate(folded) if wanted in _LEADING.split(name)[0].split(", ")
    ]
    if len(found) == 1:
        return found[0]
    lines = [f"z{at + 1:<3} {names[at]}" for at in found or range(len(names))]
    if found:
        raise InputError(
            f"steer: {key!r} could be any of these. Name one by its number.{as_list(lines)}"
        )
    raise InputError(
        f"steer: there is no dimension {key!r}. The tags lens has one for each tag. These are z1 "
        f"to z{len(names)}, and also answer to their names:{as_list(lines)}"
    )
