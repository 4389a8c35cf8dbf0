"""One split of a dataset, and the factors that follow from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
from scipy.sparse import csr_array

from recprism.datasets import stages
from recprism.datasets.plan import DatasetPlan
from recprism.datasets.settings import DatasetSettings
from recprism.errors import InputError
from recprism.factors.items import factors_of_seen_items
from recprism.factors.users import Factors
from recprism.interactions.matrices import FOLD_IN, PARTS, SplitMatrices
from recprism.interactions.splitting import describe_split
from recprism.items.metadata import ItemMetadata
from recprism.messages import checked


@dataclass(frozen=True, repr=False, eq=False)
class Split:
    """Train, validation and test: 0/1 matrices whose axes are `users` and `items`."""

    matrices: SplitMatrices
    plan: DatasetPlan
    metadata: ItemMetadata
    seed: int
    summary: dict[str, Any]

    @property
    def users(self) -> list[str]:
        return self.matrices.users

    @property
    def items(self) -> list[str]:
        return self.matrices.items

    @property
    def train(self) -> csr_array:
        return self.matrices.train

    @property
    def validation(self) -> csr_array:
        return self.matrices.validation

    @property
    def test(self) -> csr_array:
        return self.matrices.test

    def to_frame(self) -> pd.DataFrame:
        """A row for each interaction: user, item, split."""
        users, items, frames = pd.Index(self.users), pd.Index(self.items), []
        for part in (*PARTS, FOLD_IN):
            if (matrix := getattr(self.matrices, part)) is not None:
                rows, columns = matrix.nonzero()
                cells = {"user": users[rows], "item": items[columns], "split": part}
                frames.append(pd.DataFrame(cells))
        return pd.concat(frames, ignore_index=True)

    def factors(self, **settings: Any) -> pd.DataFrame:
        """The users' factors, from their histories alone: a frame indexed by user id.

        Keywords change the dataset's `factors` settings, as `kind="share"` does.
        `attrs["factors"]` lists every candidate with its tags and fate.
        """
        found = self.find_factors(**settings)
        if found.report["reason"]:
            raise InputError(f"There are no factors: {found.report['reason']}.")
        return found.to_frame()

    def find_factors(self, **settings: Any) -> Factors:
        """The factors as a study stores them, even if none is kept."""
        plan = self.plan
        if settings:
            changed = plan.settings.factors.model_dump(exclude_unset=True) | settings
            plan = changed_plan(plan, factors=changed)
        tags, relevance = self.metadata.tags, self.metadata.relevance
        return stages.find_factors(plan, self.matrices, tags, relevance, self.seed)

    @cached_property
    def item_factors(self) -> pd.DataFrame:
        """Which item is in which cluster of tags: booleans indexed by item id."""
        tags = self.metadata.relevance or self.metadata.tags
        history = self.matrices.history
        return factors_of_seen_items(history, self.items, tags, self.plan.factors, self.seed)

    def __repr__(self) -> str:
        sentences = " ".join(describe_split(self.summary))
        return f"Split ({self.plan.splitting.method}, seed {self.seed}): {sentences}"


def changed_plan(plan: DatasetPlan, **changes: Any) -> DatasetPlan:
    own = {key: getattr(plan.settings, key) for key in plan.settings.model_fields_set}
    return DatasetPlan(checked(DatasetSettings, own | changes), plan.generated)
