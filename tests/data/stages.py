"""The data stages in a row, as the workflow runs them."""

from types import SimpleNamespace

from recprism.datasets import stages
from recprism.datasets.plan import DatasetPlan
from recprism.datasets.settings import DatasetSettings
from recprism.interactions.matrices import SplitMatrices


def read(**settings):
    return stages.load_rows(DatasetPlan(DatasetSettings(**settings)))[0]


def prepare(**settings):
    plan = DatasetPlan(DatasetSettings(**settings))
    pairs, statistics = stages.filter_rows(plan, *stages.load_rows(plan))
    known = stages.load_items(plan, pairs)

    def factors():
        split = SplitMatrices.from_table(stages.split_pairs(plan, pairs, 41)[0])
        return stages.find_factors(plan, split, known.tags, known.relevance, 41)

    return SimpleNamespace(pairs=pairs, statistics=statistics, metadata=known, factors=factors)


def rows_of(table):
    return list(zip(*table.to_pydict().values(), strict=True))
