"""Whether a score lies beyond what random rotations of the same codes reach."""

from dataclasses import dataclass
from math import sqrt
from statistics import fmean

from recprism.summary.results import DatasetResults, Entry, Results
from recprism.summary.significance import critical_t


@dataclass(frozen=True)
class RotationRange:
    """Where 95% of random rotations score, and where the real codes do."""

    score: float
    centre: float
    reach: float

    @property
    def verdict(self) -> str:
        if abs(self.score - self.centre) <= self.reach:
            return "within"
        return "above" if self.score > self.centre else "below"


def rotation_range(
    results: Results, dataset: DatasetResults, model: Entry, measure: str
) -> RotationRange | None:
    """A prediction interval for one more rotation.

    Seeds sharpen the estimate of the spread but do not narrow the range: they share their users,
    and a model may find the same axes with each.
    """
    names = (measure, f"{measure}_rotated", f"{measure}_rotated_sd")
    rows = [[run.value(name) for name in names] for run in results.runs_of(dataset, model)]
    complete = [row for row in rows if None not in row]
    if not complete:
        return None
    scores, centres, spreads = zip(*complete, strict=True)
    rotations = dataset.protocol["rotations"]
    spread = sqrt(fmean(spread**2 for spread in spreads) * (1 + 1 / rotations))
    reach = critical_t(len(complete) * (rotations - 1)) * spread
    return RotationRange(fmean(scores), fmean(centres), reach)
