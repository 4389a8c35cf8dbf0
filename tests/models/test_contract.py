"""What every model in the table must do."""

import subprocess
import sys
from functools import cache, partial

import numpy as np
import pytest
from scipy.sparse import random_array
from sklearn.neighbors import NearestNeighbors

from benchmarks.plain import OBJECTIVES
from recprism.effectiveness.metrics import evaluate
from recprism.effectiveness.ranking import top_items
from recprism.errors import InputError
from recprism.models.base import IterativeModel, as_array, model_class
from recprism.models.costs import Size
from recprism.models.fitting import fit_model
from recprism.models.inference import user_codes
from recprism.models.space import search_space
from recprism.models.storage import TrainedModel
from recprism.models.table import MODELS
from tests.models import examples
from tests.models.examples import as_split, clustered

TRAIN, HELD_OUT = clustered()
SPLIT = as_split(TRAIN)
USERS = np.arange(TRAIN.shape[0])
every_model = pytest.mark.parametrize("name", MODELS)
every_iterative_model = pytest.mark.parametrize(
    "name", [name for name in MODELS if issubclass(model_class(MODELS[name]), IterativeModel)]
)


@pytest.fixture
def build(device, request):
    """Builds models on each device that they can use."""
    name = request.node.callspec.params.get("name")
    if request.node.callspec.params["device"] != "cpu" and name not in OBJECTIVES:
        pytest.skip("this model only uses the CPU")
    return partial(examples.build, device=device)


@pytest.fixture
def fitted(build, device, request):
    return partial(fitted_once, device=device, variant=request.node.callspec.params["device"])


@cache
def fitted_once(name, device, variant):
    """`variant` keeps the CPU's two kinds of branches apart in the cache."""
    model = examples.build(name, device=device)
    model.fit(TRAIN)
    return model


def scores(model, rows=slice(None), known=True):
    return as_array(model.decode(model.encode(TRAIN[rows], USERS[rows] if known else None)))


def ndcg(model):
    return evaluate(top_items(model, TRAIN, 10), HELD_OUT, ["ndcg@10"]).means["ndcg@10"]


@pytest.mark.parametrize("name", sorted(MODELS.keys() - {"toppop"}))
def test_it_learns_what_popularity_cannot(name, fitted):
    assert ndcg(fitted(name)) > 2 * ndcg(fitted("toppop"))


@pytest.mark.parametrize("name", sorted(MODELS.keys() - {"toppop"}))
def test_a_new_user_gets_items_of_their_own_group(name, fitted):
    best = scores(fitted(name), known=False).argmax(axis=1)
    assert (best % 3 == USERS % 3).mean() > 0.85


@every_model
def test_the_seed_decides_the_model(name, build, fitted):
    again = build(name)
    again.fit(TRAIN)
    np.testing.assert_array_equal(scores(again), scores(fitted(name)))
    if isinstance(again, IterativeModel):
        other = build(name, seed=1)
        other.fit(TRAIN)
        assert not np.allclose(scores(other), scores(again))


@every_model
def test_scores_do_not_depend_on_who_else_is_scored(name, fitted):
    everyone = scores(fitted(name))
    assert everyone.shape == TRAIN.shape
    assert np.isfinite(everyone).all()
    for rows in (slice(4, 9), slice(5, 6)):
        np.testing.assert_allclose(scores(fitted(name), rows), everyone[rows], rtol=1e-3, atol=1e-5)


@every_model
def test_its_file_restores_it(name, tmp_path, fitted):
    TrainedModel(fitted(name), SPLIT.users, SPLIT.items, TRAIN).write(tmp_path / "model")
    restored = TrainedModel.read(tmp_path / "model", fitted(name).device).model
    np.testing.assert_array_equal(scores(restored), scores(fitted(name)))


@every_model
def test_codes_have_a_row_per_user(name, fitted):
    width = {"toppop": 0, "ease": 0, "itemknn": 0, "ama": 3 * 4}.get(name, 4)
    assert user_codes(fitted(name), TRAIN).shape == (len(USERS), width)


@every_model
def test_item_vectors_have_a_row_per_item_and_show_the_groups(name, fitted):
    if not fitted(name).has_codes:
        with pytest.raises(InputError, match="has no item vectors"):
            fitted(name).item_vectors()
        return
    vectors = fitted(name).item_vectors()
    assert (type(vectors), len(vectors)) == (np.ndarray, TRAIN.shape[1])
    nearest = NearestNeighbors(n_neighbors=1, metric="cosine").fit(vectors).kneighbors()[1][:, 0]
    assert (nearest % 3 == np.arange(len(vectors)) % 3).mean() > 0.85


@every_model
def test_it_names_its_device_and_precision(name, build, device):
    precision = "bfloat16" if name in OBJECTIVES else "float32"
    model = build(name, precision="bfloat16")
    assert model.environment() == {"device": device, "precision": precision}
    assert model.uses_gpu == (name in OBJECTIVES)


@every_model
def test_its_cost_grows_with_the_data(name):
    model = examples.build(name)
    small, large = (model.cost(model.settings, Size(n, n, 100 * n)) for n in (10**3, 10**5))
    assert 0 < small.seconds < large.seconds
    assert large.least_megabytes < large.megabytes


@every_iterative_model
@pytest.mark.parametrize("done", [2, 4])
def test_a_resumed_fit_has_the_digits_of_an_undisturbed_one(name, done, tmp_path, build):
    whole, resumed, seen = build(name, epochs=4), build(name, epochs=4), []
    snapshots = {}
    fit_model(whole, SPLIT, lambda epoch: snapshots.update({epoch: whole.snapshot()}))
    np.savez(tmp_path / "snapshot.npz", allow_pickle=False, **snapshots[done])
    fit_model(resumed, SPLIT, seen.append, (done, dict(np.load(tmp_path / "snapshot.npz"))))
    assert seen == list(range(done + 1, 5))
    np.testing.assert_array_equal(scores(resumed), scores(whole))


def test_a_fit_resumes_from_a_snapshot_of_another_kind_of_device():
    first, resumed = examples.build("multivae", epochs=2), examples.build("multivae", epochs=3)
    first.fit(TRAIN)
    as_of_a_gpu = first.snapshot() | {"generator": np.zeros(16, np.uint8)}
    fit_model(resumed, SPLIT, resumed=(2, as_of_a_gpu))
    assert resumed.steps == first.steps * 3 / 2


@every_iterative_model
def test_validating_between_epochs_does_not_change_training(name, build, fitted):
    model = build(name)
    model.start(TRAIN)
    for _ in range(model.settings.epochs):
        model.run_epoch()
        top_items(model, TRAIN, 5)
    np.testing.assert_array_equal(scores(model), scores(fitted(name)))


@pytest.mark.parametrize("name", sorted(MODELS.keys() - {"toppop"}))
def test_it_has_a_search_space(name):
    assert search_space(model_class(MODELS[name]).Settings)


def test_no_model_imports_torch_before_it_trains():
    program = (
        "import sys; from recprism.models.base import model_class;"
        "from recprism.models.table import MODELS; kinds = map(model_class, MODELS.values());"
        "[kind({}, device='auto').environment() for kind in kinds if not kind.uses_gpu];"
        "print({'torch', 'sklearn', 'implicit'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_ama_has_the_papers_parameter_count():
    model = examples.build("ama", latent_dim=40, facets=3)
    model.start(random_array((50, 3533), density=0.01, rng=0, format="csr", dtype=np.float32))
    assert model.count_parameters() == 143_169


def test_puresvd_is_the_truncated_svd():
    left, sigma, right = np.linalg.svd(TRAIN.toarray(), full_matrices=False)
    model = examples.build("puresvd", latent_dim=3)
    model.fit(TRAIN)
    np.testing.assert_allclose(scores(model), left[:, :3] * sigma[:3] @ right[:3], atol=1e-4)
    np.testing.assert_allclose(abs(user_codes(model, TRAIN)), abs(left[:, :3]), atol=1e-4)


def test_ease_is_ridge_regression_on_the_other_items():
    dense = TRAIN.toarray().astype(float)
    others = dense[:, 1:]
    ridge = np.linalg.solve(
        others.T @ others + 50 * np.eye(others.shape[1]), others.T @ dense[:, 0]
    )
    np.testing.assert_allclose(
        scores(fitted_once("ease", "cpu", "cpu"))[:, 0], others @ ridge, atol=1e-5
    )


def test_ease_refuses_a_large_catalogue_with_the_memory_it_would_need():
    large = random_array((10, 100_000), density=1e-4, rng=0, format="csr", dtype=np.float32)
    with pytest.raises(InputError, match="40 GB for 100,000 items"):
        examples.build("ease").fit(large)


@every_model
def test_it_copes_with_a_tiny_matrix_and_large_settings(name, build):
    tiny = TRAIN[:16:3, :27:3]  # dense, so that sampled items outnumber its cells
    model = build(name, latent_dim=20, batch_size=10_000, epochs=2)
    model.fit(tiny)
    lists = top_items(model, tiny, 9)
    assert ((lists >= 0).sum(axis=1) == 9 - tiny.sum(axis=1)).all()


@pytest.mark.parametrize("name", OBJECTIVES)
def test_a_batch_may_hold_no_interaction(name, build):
    model = build(name, batch_size=1, epochs=1)
    model.fit(TRAIN[:8])
    assert np.isfinite(scores(model, slice(0, 8))).all()
