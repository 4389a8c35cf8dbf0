"""Plug-ins that can and cannot be stored, and models that do not fit into memory."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from scipy import sparse

from recprism.errors import InputError
from recprism.models.base import Model
from recprism.models.checks import check_storable
from recprism.models.fitting import fit_model
from recprism.models.packing import pack, unpack
from recprism.models.storage import TrainedModel
from tests.models.examples import as_split, build, clustered

TRAIN, _ = clustered(n_users=400, n_items=300)


class Sound(Model):
    has_codes = False

    def fit(self, interactions):
        self.weights = {"pairs": interactions.T @ interactions}

    def encode(self, histories, users):
        return histories

    def decode(self, encoded):
        return (encoded @ self.weights["pairs"]).toarray()


class KeepsAnAttribute(Sound):
    def fit(self, interactions):
        self.pairs = interactions.T @ interactions

    def decode(self, encoded):
        return (encoded @ self.pairs).toarray()


class ForgetsSilently(Sound):
    bonus = 0

    def fit(self, interactions):
        super().fit(interactions)
        self.bonus = interactions.sum(axis=0)

    def decode(self, encoded):
        return super().decode(encoded) + self.bonus


class KeepsAnObject(Sound):
    def fit(self, interactions):
        super().fit(interactions)
        self.weights["options"] = {"a": 1}


class ExpectsTensors(Sound):
    def fit(self, interactions):
        self.weights = {"popularity": torch.tensor(interactions.sum(axis=0))}

    def decode(self, encoded):
        return self.weights["popularity"].expand(encoded.shape).clone()


class NeedsAllItems(Sound):
    def fit(self, interactions):
        super().fit(interactions @ sparse.eye_array(300))


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        (KeepsAnAttribute, "no attribute 'pairs'.*Training set self.pairs"),
        (ForgetsSilently, "other scores.*Training set self.bonus"),
        (KeepsAnObject, "'options' is a dict"),
        (ExpectsTensors, "no attribute 'expand'.*NumPy"),
    ],
)
def test_a_plug_in_that_cannot_be_stored_is_told_why(kind, cause):
    with pytest.raises(InputError, match=f"{kind.__name__} does not survive saving.*{cause}"):
        check_storable(kind, {}, TRAIN)


@pytest.mark.parametrize("kind", [Sound, NeedsAllItems])
def test_a_sound_plug_in_passes_and_is_stored(kind, tmp_path):
    check_storable(kind, {}, TRAIN)
    fit_model(kind({}), as_split(TRAIN)).write(tmp_path / "model.npz")
    scores = TrainedModel.read(tmp_path / "model.npz").model.decode(TRAIN)
    np.testing.assert_array_equal(scores, (TRAIN @ TRAIN.T @ TRAIN).toarray())


@pytest.mark.parametrize(
    ("convert", "kind"),
    [
        *((kind, kind) for kind in (sparse.csr_array, sparse.csc_matrix, sparse.coo_array)),
        (lambda dense: torch.tensor(dense).to_sparse(), sparse.coo_array),
        (lambda dense: torch.tensor(dense).to_sparse_csr(), sparse.csr_array),
    ],
)
def test_a_sparse_weight_comes_back_in_its_layout(convert, kind):
    dense = np.array([[0, 2.5, 0], [-1, 0, 0]], np.float32)
    [weight] = unpack(*pack({"w": convert(dense)}, "weight"), "weight").values()
    assert (type(weight), weight.dtype) == (kind, np.float32)
    np.testing.assert_array_equal(weight.toarray(), dense)


def test_a_class_of_a_notebook_loads_in_its_session_and_says_so_in_another(tmp_path):
    program = """
from pathlib import Path
import numpy as np
from scipy.sparse import csr_array
from recprism.models.storage import TrainedModel
from recprism.models.toppop import TopPopular
class Mine(TopPopular): pass
model, data = Mine({}), csr_array(np.array([[1, 0], [1, 1]], np.float32))
model.fit(data)
TrainedModel(model, ["a", "b"], ["x", "y"], data).write(Path("mine.npz"))
loaded = TrainedModel.read(Path("mine.npz")).model
print(type(loaded) is Mine, loaded.weights["popularity"])
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert output == "True [2. 1.]\n"
    with pytest.raises(InputError, match="Mine was defined in a notebook"):
        TrainedModel.read(tmp_path / "mine.npz")


@pytest.mark.parametrize("name", ["multivae", "elsa", "ials", "cml", "bpr"])
def test_a_model_beyond_the_machines_memory_is_refused_before_it_allocates(name):
    with pytest.raises(InputError, match=r"needs at least .* GB for 400 users and 300 items"):
        fit_model(build(name, latent_dim=10**12, hidden_layers=0), as_split(TRAIN))


@pytest.mark.parametrize("library", [np, torch])
def test_a_failed_allocation_is_explained(library):
    class Greedy(Sound):
        def fit(self, interactions):
            library.empty(2**57)

    with pytest.raises(InputError, match="Greedy ran out of memory for 400 users"):
        fit_model(Greedy({}), as_split(TRAIN))
