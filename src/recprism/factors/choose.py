"""A split's factors, from the researcher's own table, or else the genome, or else the tags."""

import pyarrow as pa

from recprism.data.matrices import Split
from recprism.data.table_file import TableFile
from recprism.factors.settings import FactorSettings
from recprism.factors.users import Factors, factors_from_tags


def factors_of(
    split: Split,
    tags: pa.Table,
    relevance: pa.Table,
    own: TableFile | None,
    settings: FactorSettings,
    seed: int,
) -> Factors:
    if own:
        from recprism.factors.given import read_user_factors

        return read_user_factors(own, split.users, settings)
    tags = relevance if len(relevance) else tags
    return factors_from_tags(split.history, split.users, split.items, tags, settings, seed)
