"""The settings of a lens."""

from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from recprism.settings import Settings

LensKind = Literal["ica", "tags", "sae"]


class LensSettings(Settings):
    kind: LensKind
    """ica: independent components. tags: an axis for each factor. sae: a sparse autoencoder."""
    dimensions: int | None = Field(None, ge=2, le=4096)
    """The new code's size. By default the old one's up to 128; sae doubles it, and tags may add."""
    unit_length: bool = False
    """Scale each code to length 1 first, for codes that grow with the length of the history."""
    active: PositiveInt = 8
    """sae: how many dimensions of a user's code are not zero."""
    steps: NonNegativeInt = 2000
    """sae: steps of training. With 0 its dictionary stays random."""

    @model_validator(mode="before")
    @classmethod
    def _by_name(cls, given: Any) -> Any:
        return {"kind": given.lower()} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _fit_the_kind(self) -> Self:
        for name in ("active", "steps") if self.kind != "sae" else ():
            if getattr(self, name) != type(self).model_fields[name].default:
                raise ValueError(f"only the sae lens takes `{name}`.")
        return self
