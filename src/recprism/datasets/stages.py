"""A dataset's stages. `recprism.Dataset` runs them in memory, and the workflow one in each job.

A stage imports what it needs when it runs, so that splitting loads neither pandas nor DuckDB.
"""

from typing import TYPE_CHECKING, Any

import pyarrow as pa

from recprism.datasets.plan import DatasetPlan
from recprism.interactions.filtering import filter_interactions
from recprism.interactions.matrices import SplitMatrices
from recprism.interactions.splitting import split_interactions

if TYPE_CHECKING:
    from recprism.factors.users import Factors
    from recprism.items.metadata import ItemMetadata

Summary = dict[str, Any]


def load_rows(plan: DatasetPlan, threads: int = 1) -> tuple[pa.Table, Summary]:
    """The interactions as they were read, and how their files were understood."""
    from recprism.interactions.loading import read_interactions

    return read_interactions(plan.interactions, plan.needs, threads)


def filter_rows(plan: DatasetPlan, rows: pa.Table, loaded: Summary) -> tuple[pa.Table, Summary]:
    """The distinct pairs that pass the filters, and their statistics."""
    return filter_interactions(rows, loaded, **plan.filtering)


def split_pairs(plan: DatasetPlan, pairs: pa.Table, seed: int) -> tuple[pa.Table, Summary]:
    """Each pair with its part, and the parts' sizes."""
    return split_interactions(pairs, plan.splitting, seed)


def load_items(plan: DatasetPlan, pairs: pa.Table, threads: int = 1) -> ItemMetadata:
    """The tags and titles of the items in these pairs."""
    from recprism.items.metadata import read_metadata
    from recprism.items.spelling import read_tag_list

    listed = read_tag_list(plan.tag_list, plan.drop_tags)
    items = pairs["item"].unique()
    return read_metadata(
        items, plan.tags, plan.titles, plan.genome, listed, threads, plan.tag_names
    )


def find_factors(
    plan: DatasetPlan, split: SplitMatrices, tags: pa.Table, relevance: pa.Table, seed: int
) -> Factors:
    """From the researcher's own table, or else the genome's `relevance`, or else the tags."""
    from recprism.factors.users import factors_from_table, factors_from_tags

    if plan.user_factors:
        from recprism.factors.given import read_user_factors

        frame = read_user_factors(plan.user_factors, split.users)
        return factors_from_table(frame, split.history, plan.factors)
    tags = relevance if len(relevance) else tags
    return factors_from_tags(split.history, split.users, split.items, tags, plan.factors, seed)
