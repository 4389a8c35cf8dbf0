"""What a trained model knows of its items beyond their ids, kept in the model's file."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from recprism.interactions.matrices import encode, indicator

_MOST_TAGS = 1000


@dataclass(frozen=True)
class ItemGroups:
    """Named sets of items."""

    names: list[str]
    members: csr_array
    """Items × groups, 0 or 1."""

    @classmethod
    def of_cells(cls, names: list[str], cells: np.ndarray, n_items: int) -> Self:
        return cls(names, indicator(cells[0], cells[1], (n_items, len(names))))

    @classmethod
    def of_frame(cls, members: pd.DataFrame, items: list[str]) -> Self:
        """From booleans indexed by item id, with a column for each group."""
        cells = np.array(members.reindex(items, fill_value=False).to_numpy().nonzero())
        return cls.of_cells(list(members.columns), cells, len(items))

    @property
    def cells(self) -> np.ndarray:
        return np.array(self.members.nonzero(), np.int32)


@dataclass(frozen=True)
class ItemLabels:
    titles: list[str]
    """Empty for an item that has none."""
    tags: ItemGroups
    """The commonest tags."""
    factors: ItemGroups
    """The clusters of tags behind the users' factors."""

    @classmethod
    def of(cls, items: list[str], titles: pa.Table, tags: pa.Table, factors: pd.DataFrame) -> Self:
        """From tables of item and title, and of item and tag; and a frame of items × clusters."""
        named = dict(zip(titles["item"].to_pylist(), titles["title"].to_pylist(), strict=True))
        return cls(
            [named.get(item, "") for item in items],
            _commonest_tags(items, tags),
            ItemGroups.of_frame(factors, items),
        )

    def to_contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        header = {"titles": self.titles, "tags": self.tags.names, "factors": self.factors.names}
        arrays = {"labels.tags": self.tags.cells, "labels.factors": self.factors.cells}
        return {"labels": header}, arrays

    @classmethod
    def from_contents(cls, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        own = header["labels"]
        tags, factors = (
            ItemGroups.of_cells(own[kind], arrays[f"labels.{kind}"], len(own["titles"]))
            for kind in ("tags", "factors")
        )
        return cls(own["titles"], tags, factors)


def _commonest_tags(items: list[str], tags: pa.Table) -> ItemGroups:
    ids = pa.array(items, pa.string())
    tags = tags.filter(pc.is_in(tags["item"], ids))
    if not len(tags):
        return ItemGroups.of_cells([], np.empty((2, 0), int), len(items))
    names, columns = encode(tags["tag"])
    members = indicator(pc.index_in(tags["item"], ids).to_numpy(), columns, (len(ids), len(names)))
    commonest = np.argsort(-members.sum(axis=0), kind="stable")[:_MOST_TAGS]
    return ItemGroups(names.take(commonest).to_pylist(), members[:, commonest])
