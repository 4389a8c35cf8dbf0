"""What training a model is expected to cost. Each model gives its own estimate in `cost`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from recprism.files import read_json

MEGABYTE = 2**20


@dataclass(frozen=True)
class Size:
    """A dataset after filtering. Until then, it is taken to be as large as MovieLens 1M."""

    users: int = 6040
    items: int = 3706
    interactions: int = 10**6

    @classmethod
    def read(cls, statistics: Path) -> Self:
        counts = read_json(statistics)
        return cls(counts["users"], counts["items"], counts["interactions"])

    @property
    def relative_cells(self) -> float:
        """Users × items, over those of MovieLens 1M, on which the models were timed."""
        return self.users * self.items / (Size.users * Size.items)


@dataclass(frozen=True)
class Cost:
    seconds: float
    """On one thread: of an epoch if the model has epochs, and otherwise of the whole fit."""
    megabytes: float
    """A generous guess at the memory, to ask a cluster for."""
    least_megabytes: float = 0
    """What it certainly needs. A machine with less is not asked to try."""


def network_megabytes(size: Size, width: int, batch_size: int = 0) -> float:
    """Vectors for users and items with their gradients and moments, and a batch's scores."""
    weights = 4 * max(width, 64) * (2 * size.items + size.users)
    return 4 * (weights + 6 * min(batch_size, size.users) * size.items) / MEGABYTE


def float_megabytes(count: float) -> float:
    return 4 * count / MEGABYTE
