"""What an audit must know of the lens behind a frame of codes, carried in the frame's `attrs`."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd

Twin = Callable[[int], np.ndarray]
"""From a seed to the codes that an untrained copy of a lens gives."""


class LensMark(str):
    """A lens's kind. It is text, so that pandas can compare it and store it in a file."""

    users: pd.Index | None = None
    twin: Twin | None = None
    """For sae, with a row for each of `users`. A file does not keep it."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # pandas copies `attrs` at every step

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def mark(codes: pd.DataFrame, kind: str, twin: Twin | None) -> pd.DataFrame:
    codes.attrs["lens"] = marked = LensMark(kind)
    marked.users, marked.twin = codes.index, twin
    return codes
