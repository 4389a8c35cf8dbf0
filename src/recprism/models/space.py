"""Search ranges, written beside the settings that they belong to.

A setting annotated with a range is tuned unless the config fixes it:

    latent_dim: Annotated[PositiveInt, Range(2, 20, step=1)]
"""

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


@dataclass(frozen=True)
class Choice:
    """One of a few values."""

    values: tuple[Any, ...]


Space = dict[str, Range | Choice]
Probability = Annotated[float, Field(gt=0, le=1)]


def search_space(settings: type[Settings]) -> Space:
    return {
        name: note
        for name, field in settings.model_fields.items()
        for note in field.metadata
        if isinstance(note, Range | Choice)
    }


def space_from_json(content: dict[str, dict[str, Any]]) -> Space:
    return {
        name: Choice(tuple(fields["values"])) if "values" in fields else Range(**fields)
        for name, fields in content.items()
    }
