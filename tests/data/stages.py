"""The data stages in a row, as the workflow runs them."""

from types import SimpleNamespace

from recprism.data.filtering import filter_interactions
from recprism.data.interactions import read_interactions
from recprism.data.matrices import Split
from recprism.data.splitting import split_interactions
from recprism.factors.catalogue import read_catalogue
from recprism.factors.choose import factors_of
from recprism.factors.settings import FactorSettings
from recprism.factors.spelling import read_tag_list
from recprism.study.dataset_plan import Plan
from recprism.study.dataset_settings import DatasetSettings


def read(**settings):
    plan = Plan(DatasetSettings(**settings))
    return read_interactions(plan.interactions, plan.needs)[0]


def prepare(**settings):
    plan = Plan(DatasetSettings(**settings))
    loaded = read_interactions(plan.interactions, plan.needs)
    pairs, statistics = filter_interactions(*loaded, **plan.filtering)
    listed = read_tag_list(plan.tag_list, plan.drop_tags)
    known = read_catalogue(pairs["item"].unique(), plan.tags, plan.titles, plan.genome, listed)

    def factors():
        split = Split.from_table(split_interactions(pairs, plan.settings.split, 41))
        settings = FactorSettings(**plan.factors)
        return factors_of(split, known.tags, known.relevance, plan.user_factors, settings, 41)

    return SimpleNamespace(pairs=pairs, statistics=statistics, catalogue=known, factors=factors)


def rows_of(table):
    return list(zip(*table.to_pydict().values(), strict=True))
