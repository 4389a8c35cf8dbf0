"""Calls from Python use the threads that they are given, whatever the process is set to."""

import pytest
import scipy.linalg  # noqa: F401  (loads its BLAS before the threads are set)
import torch
from threadpoolctl import threadpool_info, threadpool_limits

import recprism
from recprism.models.elsa import ELSA


def thread_counts():
    blas = {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}
    return blas | {torch.get_num_threads()}


class Counting(ELSA):
    seen = set()

    def loss(self, batch):
        self.seen.update(thread_counts())
        return super().loss(batch)

    def decode(self, encoded):
        self.seen.update(thread_counts())
        return super().decode(encoded)


@pytest.fixture
def on_three_threads():
    torch.set_num_threads(3)
    with threadpool_limits(3, "blas"):
        yield
    torch.set_num_threads(1)


@pytest.mark.parametrize(("given", "used"), [({}, 1), ({"threads": 2}, 2)])
def test_a_model_trains_and_ranks_on_its_own_threads(given, used, split, on_three_threads):
    Counting.seen.clear()
    model = recprism.tune(Counting, split, trials=1, latent_dim=3, epochs=1, **given).model
    model.evaluate(split)
    model.with_lens("ica").recommend("7", steer={"z1": 1})
    assert Counting.seen == {used}
    assert thread_counts() == {3}


def test_several_threads_give_the_same_model_but_for_rounding(split):
    one, two = (
        recprism.fit("multivae", split, epochs=2, precision="float32", threads=count).user_codes()
        for count in (1, 2)
    )
    assert two.to_numpy() == pytest.approx(one.to_numpy(), abs=1e-4)
