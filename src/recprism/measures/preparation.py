"""Which dimensions and factors can be measured, and the codes' standard and null forms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from recprism.factors.kinds import MIN_HOLDERS, kind_of
from recprism.measures.targets import ProbeTargets

MIN_USERS = 50
MAX_DIMENSIONS = 4096  # a rotation costs the square of the width for each user
_RARE = 0.01
_NAMES_SHOWN = 10


@dataclass(frozen=True)
class Prepared:
    """The usable columns, standardised, with the position that each row had in the input.

    If nothing can be measured, `obstacle` says why.
    """

    codes: np.ndarray
    factors: ProbeTargets
    rows: np.ndarray
    dimension_names: list[str]
    notes: list[str]
    obstacle: str | None

    def like_codes(self, other: np.ndarray) -> np.ndarray:
        """Other codes of the same users, prepared as `codes` are."""
        return standardise(other[:, _varies(other)])[self.rows]


def prepare(
    codes: np.ndarray,
    dimension_names: Sequence[str],
    factors: pd.DataFrame,
    why_no_factors: str | None = None,
) -> Prepared:
    """Drop constant dimensions, and factors that too few users have or lack."""

    def blocked(reason: str, notes: Sequence[str] = ()) -> Prepared:
        return Prepared(
            codes[:, :0], ProbeTargets.of(factors[[]]), np.arange(users), [], list(notes), reason
        )

    users, dimensions = codes.shape
    if factors.columns.empty:
        return blocked(why_no_factors or "there are no factors")
    if users < MIN_USERS:
        return blocked(f"it needs {MIN_USERS} users, and there are {users}")
    if dimensions > MAX_DIMENSIONS:
        return blocked(f"the codes have {dimensions} dimensions; the limit is {MAX_DIMENSIONS}")
    if not np.isfinite(codes).all():
        return blocked("the codes hold NaN or infinite values")

    varies = _varies(codes)
    notes = note("Left out, being constant", dimension_names, ~varies)
    if not varies.any():
        return blocked("every user has the same code", notes)
    standard = standardise(codes[:, varies])
    # An order of users that depends on neither the order of the rows nor that of the dimensions.
    rows = np.argsort(np.square(standard).sum(axis=1, dtype=np.float64), kind="stable")
    targets = ProbeTargets.of(factors.iloc[rows])
    notes += _factor_notes(factors, targets)
    if not targets.names:
        return blocked(f"no factor is held by {MIN_HOLDERS} users and lacked by as many", notes)
    names = list(compress(dimension_names, varies))
    return Prepared(standard[rows], targets, rows, names, notes, obstacle=None)


def _factor_notes(factors: pd.DataFrame, targets: ProbeTargets) -> list[str]:
    names, kinds = list(factors), np.array([kind_of(column) for _, column in factors.items()])
    usable = factors.columns.isin(targets.names)
    rare = [
        target.dtype == bool and not _RARE <= target.mean() <= 1 - _RARE
        for target in targets.targets
    ]
    return [
        *note(f"Left out, as fewer than {MIN_HOLDERS} users have or lack it", names, ~usable),
        *note(
            f"Kept, though under {_RARE:.0%} of users have or lack it", targets.target_names, rare
        ),
        *note("Taken as classes", names, usable & (kinds == "categorical")),
        *note("Taken as quantities", names, usable & (kinds == "continuous")),
    ]


def note(heading: str, names: Sequence[str], concerned: Iterable[bool]) -> list[str]:
    """A sentence that lists the names concerned, or none if there are none."""
    listed = list(compress(names, concerned))
    more = f" and {len(listed) - _NAMES_SHOWN} more" if len(listed) > _NAMES_SHOWN else ""
    return [f"{heading}: {', '.join(listed[:_NAMES_SHOWN])}{more}."] if listed else []


def standardise(codes: np.ndarray) -> np.ndarray:
    """Mean 0 and deviation 1 in each dimension, in single precision."""
    scaled = codes.astype(np.float64, order="C")
    scaled /= np.abs(scaled).max(axis=0)  # so that no square overflows or vanishes
    scaled -= scaled.mean(axis=0)
    scaled /= scaled.std(axis=0)
    return scaled.astype(np.float32)


def rotate(codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The same information on axes drawn uniformly at random (Mezzadri, 2007)."""
    axes, triangle = np.linalg.qr(rng.standard_normal((codes.shape[1],) * 2))
    return standardise(codes @ (axes * np.sign(np.diag(triangle))))


def shuffle(codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The same codes, each given to a random user."""
    return rng.permutation(codes)


def _varies(codes: np.ndarray) -> np.ndarray:
    """Whether each dimension differs among users by more than its rounding error."""
    rounding = 4 * np.finfo(codes.dtype).eps * np.abs(codes).max(axis=0)
    return np.ptp(codes, axis=0) > rounding
