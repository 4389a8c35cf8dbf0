"""The manual's own models, as they are written there, and the adapter for torch modules."""

import re
import shlex
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
import torch

from recprism.bundle import BUNDLE
from recprism.effectiveness.metrics import evaluate
from recprism.effectiveness.ranking import top_items
from recprism.errors import InputError
from recprism.interactions.matrices import Task
from recprism.models.base import as_array
from recprism.models.checks import check_storable
from recprism.models.fitting import fit_model
from recprism.models.storage import TrainedModel
from recprism.study.model_entries import ModelEntry, make_recipe
from recprism.training.adapter import ModuleModel
from recprism.tuning.search import Search
from recprism.tuning.settings import TuningSettings
from tests.models import released_example
from tests.models.examples import as_split, build, clustered
from tests.workflow.studies import Study

PAGE = (BUNDLE / "docs/extending.md").read_text(encoding="utf-8")
CODE, CONFIGS, COMMANDS = (
    re.findall(rf"```{language}\n(.*?)```", PAGE, flags=re.DOTALL)
    for language in ("python", "yaml", "sh")
)
TRAIN, HELD_OUT = clustered()
SPLIT, USERS = as_split(TRAIN), np.arange(TRAIN.shape[0])


def scores(model, users=USERS):
    return as_array(model.decode(model.encode(TRAIN, users)))


def ndcg(model):
    return evaluate(top_items(model, TRAIN, 10), HELD_OUT, ["ndcg@10"]).means["ndcg@10"]


@pytest.fixture
def lightgcn(monkeypatch):
    module = ModuleType("lightgcn")
    monkeypatch.setitem(sys.modules, "lightgcn", module)
    exec(CODE[1], vars(module))
    return module.LightGCN


@pytest.mark.parametrize(
    ("number", "module", "study"), [(0, "my_models", "topics"), (1, "lightgcn", "lightgcn")]
)
def test_each_example_runs_in_a_study(number, module, study, tmp_path):
    (tmp_path / f"{module}.py").write_text(CODE[number])
    (tmp_path / f"{study}.yaml").write_text(CONFIGS[number])
    Study(tmp_path).call(sys.executable, "-m", *shlex.split(COMMANDS[number]))
    results = Path(tmp_path, "results", study)
    metrics = pd.read_csv(results / "metrics.csv").set_index("metric").value
    assert metrics[["ndcg@10", "disentanglement"]].notna().all()
    assert metrics["informativeness"] > 0.8
    assert len(pd.read_csv(results / "trials.csv")) == 3


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_example_of_release_0_2_is_tuned_and_stored(tmp_path):
    entry = ModelEntry(**{"class": "tests.models.released_example.Topics"})
    recipe = make_recipe("topics", entry, "", {})
    assert (recipe.fixed, list(recipe.space)) == ({"iterations": 100}, ["latent_dim"])
    tuning = TuningSettings(trials=3, metric="ndcg@10")
    search = Search(recipe.model, recipe.fixed, recipe.space, tuning, seed=0)
    settings = search.outcome(search.run(Task(TRAIN, HELD_OUT)))["settings"]
    fit_model(released_example.Topics(settings), SPLIT).write(tmp_path / "model.npz")
    popular = fit_model(build("toppop"), SPLIT).model
    assert ndcg(TrainedModel.read(tmp_path / "model.npz").model) > 2 * ndcg(popular)


def test_lightgcn_learns_by_default_and_its_file_restores_it(lightgcn, tmp_path):
    check_storable(lightgcn, {}, TRAIN)
    trained = fit_model(lightgcn({}), SPLIT)
    assert ndcg(trained.model) > 2 * ndcg(fit_model(build("toppop"), SPLIT).model)
    assert trained.model.count_parameters() == (120 + 60) * 32
    trained.write(tmp_path / "model.npz")
    loaded = TrainedModel.read(tmp_path / "model.npz").model
    np.testing.assert_array_equal(loaded.item_vectors(), trained.model.item_vectors())
    for users in (USERS, None):
        np.testing.assert_array_equal(scores(loaded, users), scores(trained.model, users))


class Dropping(torch.nn.Module):
    """With dropout, running statistics, a sparse buffer and a parameter that no loss reaches."""

    def __init__(self, interactions, settings):
        super().__init__()
        n_items = interactions.shape[1]
        self.register_buffer("mixing", torch.rand(n_items).diag().to_sparse())
        self.unused = torch.nn.Parameter(torch.ones(1))
        self.decode = torch.nn.Linear(4, n_items)
        self.encoder = torch.nn.Sequential(
            torch.nn.Dropout(), torch.nn.Linear(n_items, 4), torch.nn.BatchNorm1d(4)
        )

    def encode(self, histories, users):
        return self.encoder((self.mixing @ histories.T).T)

    def loss(self, histories, users):
        return (self.decode(self.encode(histories, users)) - histories).square().mean()


class Adapted(ModuleModel):
    Module = Dropping
    resumable = True


def test_a_module_is_repeatable_resumable_and_stored(tmp_path):
    settings, snapshots = {"epochs": 4, "batch_size": 40}, {}
    whole, before = Adapted(settings, seed=1), torch.get_rng_state()
    trained = fit_model(whole, SPLIT, lambda epoch: snapshots.update({epoch: whole.snapshot()}))
    assert torch.equal(torch.get_rng_state(), before)
    trained.write(tmp_path / "model.npz")
    resumed = fit_model(Adapted(settings, seed=1), SPLIT, resumed=(2, snapshots[2])).model
    for same in (resumed, TrainedModel.read(tmp_path / "model.npz").model):
        np.testing.assert_array_equal(scores(same), scores(whole))
    assert not np.allclose(scores(fit_model(Adapted(settings, seed=2), SPLIT).model), scores(whole))


def test_a_module_is_told_which_methods_it_lacks():
    class Bare(ModuleModel):
        Module = torch.nn.Identity

    with pytest.raises(InputError, match="Identity lacks the methods loss, encode, decode"):
        Bare({}).fit(TRAIN)
