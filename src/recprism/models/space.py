"""Search ranges, written beside the settings that they belong to.

A setting annotated with a range is tuned unless the config fixes it:

    latent_dim: Annotated[PositiveInt, Range(2, 20, step=1)] = 20

Its default serves when the model is fitted without tuning, and as the first trial of a search.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from recprism.settings import Settings


@dataclass(frozen=True)
class Range:
    """From `low` to `high` inclusive: uniform or log-uniform, in multiples of `step` if given."""

    low: float
    high: float
    log: bool = False
    step: float | None = None

    @property
    def middle(self) -> float:
        middle = math.sqrt(self.low * self.high) if self.log else (self.low + self.high) / 2
        if self.step:
            return self.low + math.floor((middle - self.low) / self.step + 1e-9) * self.step
        return middle


@dataclass(frozen=True)
class Choice:
    """One of a few values."""

    values: tuple[Any, ...]

    @property
    def middle(self) -> Any:
        return self.values[(len(self.values) - 1) // 2]

    @property
    def is_numeric(self) -> bool:
        return all(isinstance(value, int | float) for value in self.values)


@dataclass(frozen=True)
class EarlyStopping:
    """Marks `epochs` as left to the validation set, whatever its default."""


Space = dict[str, Range | Choice]
Probability = Annotated[float, Field(gt=0, le=1)]


def search_space(settings: type[Settings]) -> Space:
    return {
        name: note
        for name, field in settings.model_fields.items()
        for note in field.metadata
        if isinstance(note, Range | Choice)
    }


def written_defaults(settings: type[Settings]) -> dict[str, Any]:
    return {
        name: field.get_default(call_default_factory=True)
        for name, field in settings.model_fields.items()
        if not field.is_required()
    }


def untuned_defaults(settings: type[Settings]) -> dict[str, Any]:
    """The defaults that hold in a search too."""
    return {
        name: value
        for name, value in written_defaults(settings).items()
        if not any(
            isinstance(note, Range | Choice | EarlyStopping)
            for note in settings.model_fields[name].metadata
        )
    }


def space_from_json(content: dict[str, dict[str, Any]]) -> Space:
    return {
        name: Choice(tuple(fields["values"])) if "values" in fields else Range(**fields)
        for name, fields in content.items()
    }
