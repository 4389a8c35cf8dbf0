"""How interactions are divided into train, validation and test."""

from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from recprism.settings import Settings

SplitMethod = Literal[
    "random", "temporal", "leave_one_out", "global_time", "held_out_users", "given"
]
Ratios = Annotated[list[PositiveFloat], Field(min_length=3, max_length=3)]

BY_TIME = ("temporal", "leave_one_out", "global_time")
_USUAL_RATIOS = {
    "random": (3, 1, 1),
    "temporal": (5, 2, 3),
    "global_time": (8, 1, 1),
    "held_out_users": (8, 1, 1),
}


class SplitSettings(Settings):
    method: SplitMethod = "random"
    ratios: Ratios | None = None

    @model_validator(mode="after")
    def _takes_ratios(self) -> Self:
        if self.ratios and self.method not in _USUAL_RATIOS:
            raise ValueError(f"`split: {self.method}` takes no `ratios:`.")
        return self

    @property
    def shares(self) -> list[Fraction]:
        """Of train, validation and test. Exact, since 0.3 × 10 in floats rounds down to 2."""
        parts = [Fraction(str(part)) for part in self.ratios or _USUAL_RATIOS[self.method]]
        return [(part / sum(parts)).limit_denominator(10**6) for part in parts]
