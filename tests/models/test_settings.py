"""Defaults, and settings that must mean what they say."""

from typing import Annotated

import numpy as np
import pytest
from scipy.sparse import csr_array

from recprism.errors import InputError
from recprism.models.base import IterativeModel, IterativeSettings, class_path, model_class
from recprism.models.fitting import fit_model
from recprism.models.inference import user_codes
from recprism.models.space import Choice, Range, search_space
from recprism.models.table import MODELS
from recprism.models.toppop import TopPopular
from recprism.settings import Settings
from recprism.study.model_entries import ModelEntry, make_recipe
from tests.models.examples import as_split, build, clustered

TRAIN, _ = clustered()


@pytest.mark.parametrize("name", MODELS)
def test_every_default_lies_in_its_range_and_is_still_searched(name):
    model = model_class(MODELS[name])
    defaults, recipe = model.Settings().model_dump(), make_recipe(name, ModelEntry(), "", {})
    assert recipe.space == search_space(model.Settings)
    assert recipe.fixed.keys() == defaults.keys() - recipe.space.keys() - {"epochs"}
    for key, values in recipe.space.items():
        if isinstance(values, Choice):
            assert {defaults[key], model.usual[key]} <= set(values.values)
        else:
            assert values.low <= defaults[key] <= values.high
            assert values.low <= model.usual[key] <= values.high


class OpenSettings(Settings):
    rank: Annotated[int, Range(2, 12, step=1)]
    width: Annotated[int, Range(10, 1000, log=True)]
    kind: Annotated[str, Choice(("a", "b", "c"))]
    rate: Annotated[float, Range(0, 1)]
    path: str


class Open(TopPopular):
    Settings = OpenSettings
    usual = {"rate": 0.9}


def test_a_plug_in_without_defaults_gets_usual_values_or_the_middle_of_its_ranges():
    settings = Open({"path": "x"}).settings.model_dump()
    assert settings == {"rank": 7, "width": 100, "kind": "b", "rate": 0.9, "path": "x"}
    with pytest.raises(InputError, match="path has no default"):
        Open({})


def test_a_plug_ins_own_plain_default_fixes_its_epochs():
    class FixedSettings(IterativeSettings):
        epochs: int = 3

    class Fixed(TopPopular, IterativeModel):
        Settings = FixedSettings
        start = run_epoch = print

    recipe = make_recipe("own", ModelEntry(**{"class": class_path(Fixed)}), "", {})
    assert (recipe.fixed, recipe.needs_search) == ({"epochs": 3}, False)


def test_multivaes_beta_takes_full_effect_in_a_single_epoch():
    weak, strong = (build("multivae", beta=beta, epochs=1) for beta in (0.1, 1))
    for model in (weak, strong):
        model.start(TRAIN)
        assert model.divergence_weight() == model.settings.beta
        model.run_epoch()
    assert user_codes(strong, TRAIN).std() < user_codes(weak, TRAIN).std()


def test_anneal_steps_gives_the_papers_schedule():
    model = build("multivae", beta=0.5, anneal_steps=200_000, epochs=2, batch_size=30)
    model.fit(TRAIN)
    assert model.divergence_weight() == 8 / 200_000


@pytest.mark.parametrize("name", ["puresvd", "plrec", "ama", "acf"])
@pytest.mark.parametrize(("distinct_users", "rank"), [(200, 80), (9, 9)])
def test_a_rank_above_the_datas_is_reported_as_what_was_used(name, distinct_users, rank):
    rows = np.random.default_rng(0).random((distinct_users, 80)) < 0.3
    train = csr_array(np.resize(rows, (200, 80)).astype(np.float32))
    model = fit_model(build(name, latent_dim=500, facets=1, epochs=1), as_split(train)).model
    assert model.settings.latent_dim == rank
    assert user_codes(model, train).shape[1] == model.item_vectors().shape[1] == rank
