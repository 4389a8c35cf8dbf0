"""The settings of the representation measures."""

from typing import Literal

from pydantic import Field, PositiveInt

from recprism.settings import Settings


class MeasureSettings(Settings):
    """How probes are fitted and explained, and how many nulls stand beside each measure."""

    probe: Literal["boosted_trees", "random_forest", "logistic_regression"] = "boosted_trees"
    """The model that predicts each factor from the codes."""

    leaf_sizes: list[PositiveInt] = Field([1], min_length=1)
    """The least users in a leaf of the boosted trees. The probe search tries each."""

    lime_samples: int | None = Field(None, ge=10, le=100_000)
    """Neighbours per user, as `lime` draws them. Unset: the limit of infinitely many."""

    lime_budget: int = Field(1024, ge=128, le=65_536)
    """Points over which that limit is integrated. More adds precision, and shifts nothing."""

    shap: Literal["path_dependent", "interventional"] = "path_dependent"
    """What stands in for a hidden dimension: the trees' own counts, or background users."""

    shap_background: int = Field(100, ge=1)
    """Background users of interventional SHAP."""

    rotations: int = Field(8, ge=0)
    """Random rotations of the codes in the rotation null; 0 turns it off."""

    shuffles: int = Field(4, ge=0)
    """Shuffles of the codes among users in the shuffle null; 0 turns it off."""
