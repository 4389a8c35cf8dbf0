"""Which items have which factor: the clusters of tags, seen from the items' side."""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from recprism.factors.clusters import cluster_tags
from recprism.factors.settings import FactorSettings


def item_factors(
    items: list[str], tags: pa.Table, settings: FactorSettings, seed: int
) -> pd.DataFrame:
    """Booleans indexed by item id, with a column for each cluster of tags but the remainder."""
    clusters = cluster_tags(tags, pa.array(items, pa.string()), settings, seed)
    kept = [each for each in clusters if not (each.is_remainder and settings.drop_remainder)]
    columns = {each.name + " (factor)" * (each.name == "item"): each.members for each in kept}
    return pd.DataFrame(columns, pd.Index(items, name="item"))


def factors_of_seen_items(
    history: csr_array, items: list[str], tags: pa.Table, settings: FactorSettings, seed: int
) -> pd.DataFrame:
    """The clusters behind the users' factors. An item that is in no history is in none of them."""
    seen = [items[column] for column in np.flatnonzero(history.sum(axis=0))]
    every = pd.Index(items, name="item")
    return item_factors(seen, tags, settings, seed).reindex(every, fill_value=False)


def user_shares(history: csr_array, members: np.ndarray) -> np.ndarray:
    """Users × groups: the share of each history that lies in each group of items."""
    return history @ members.astype(np.float32) / np.diff(history.indptr).clip(1)[:, None]
