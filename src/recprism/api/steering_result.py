"""What `Recommender.steering` gives."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from recprism.errors import InputError


@dataclass(frozen=True, repr=False)
class Steering:
    steering: float
    """The rise in a tag's share of the top 10 for a tenth of the NDCG, averaged over tags."""
    steering_rotated: float | None
    """The same on random axes."""
    steering_ceiling: float
    """The same with a bonus straight to the tag's items."""
    controls: pd.DataFrame
    """For each tag, its dimension and signed strength, and its shares."""
    curve: pd.DataFrame
    """The tags' mean share and the test NDCG, at multiples of those strengths."""

    @classmethod
    def of(cls, measured: dict[str, Any]) -> Self:
        if not (values := measured["values"]):
            raise InputError(f"Steering cannot be measured: {measured['missing']['steering']}.")
        return cls(
            values["steering"],
            values.get("steering_rotated"),
            values["steering_ceiling"],
            pd.DataFrame(measured["controls"]).set_index("tag"),
            pd.DataFrame(measured["curve"]).set_index("strength"),
        )

    def __repr__(self) -> str:
        rotated = (
            "" if self.steering_rotated is None else f"{self.steering_rotated:.3f} on random axes; "
        )
        heading = f"Steering {self.steering:.3f} ({rotated}ceiling {self.steering_ceiling:.3f})"
        return f"{heading}\n{self.controls.to_string(float_format='{:.3f}'.format)}"
