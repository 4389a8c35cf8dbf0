import numpy as np
import pytest
import torch

from recprism.models.base import as_array
from recprism.models.fitting import fit_model
from tests.models.examples import as_split, build, clustered

TRAIN, _ = clustered()


def test_the_average_weighs_each_step_by_a_polynomial_and_leaves_the_steps_alone():
    plain, averaged, path = build("multivae"), build("multivae", average_weights=True), []
    plain.after_step = lambda: path.append(as_array(plain.weights["output"]).copy())
    plain.fit(TRAIN)
    averaged.fit(TRAIN)
    steps = np.arange(1.0, len(path) + 1)
    rising_factorial = np.prod([steps + shift for shift in range(8)], axis=0)
    expected = np.average(path, axis=0, weights=rising_factorial)
    np.testing.assert_allclose(as_array(averaged.weights["output"]), expected, atol=1e-5)
    assert not np.allclose(path[-1], expected, atol=1e-3)


@pytest.mark.parametrize("name", ["macridvae", "recvae"])
def test_a_resumed_average_has_the_digits_of_an_undisturbed_one(name):
    whole, resumed = (build(name, epochs=4, average_weights=True) for _ in range(2))
    snapshots = {}
    fit_model(whole, as_split(TRAIN), lambda epoch: snapshots.update({epoch: whole.snapshot()}))
    fit_model(resumed, as_split(TRAIN), resumed=(2, snapshots[2]))
    assert all(torch.equal(resumed.weights[key], weight) for key, weight in whole.weights.items())


def test_averaged_weights_keep_their_constraint():
    model = build("elsa", average_weights=True)
    model.fit(TRAIN)
    np.testing.assert_allclose(np.linalg.norm(model.item_vectors(), axis=1), 1, rtol=1e-5)
