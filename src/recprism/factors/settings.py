"""How tags become factors. The defaults are the disentanglement study's, but `drop_remainder`."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from recprism.settings import Settings


class FactorSettings(Settings):
    kind: Literal["binary", "share"] = "binary"
    """binary: whether a user has `min_share` of their history in a cluster. share: that share."""
    top_tags: PositiveInt = 100
    """Cluster this many tags: those on most items, or of highest mean relevance in the genome."""
    tag_coverage: float | None = Field(None, gt=0, le=1)
    """Stop taking tags once they cover this share of the items. GoodReads defaults to 0.99."""
    clusters: PositiveInt = 20
    """The k of k-means. With no more tags than this, each is a factor. GoodReads: 100."""
    drop_remainder: bool = True
    """Drop the cluster in which k-means gathers the tags that fit no other."""
    min_relevance: float = Field(0.4, ge=0, lt=1)
    """With the genome, an item is in a cluster if its mean relevance there exceeds this."""
    min_share: float = Field(0.5, gt=0, le=1)
    """A user has a factor if at least this share of their history is in its cluster."""
    min_prevalence: float = Field(0.01, ge=0, lt=1)
    """Drop factors that a smaller share of the users have."""
    max_prevalence: float = Field(0.99, gt=0, le=1)
    """Drop binary factors that at least this share of the users have."""
    categorical: list[str] = []
    """Columns of `user_factors` whose numbers stand for classes, such as a code for occupation."""

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        if self.min_prevalence >= self.max_prevalence:
            raise ValueError("min_prevalence must be below max_prevalence.")
        return self
