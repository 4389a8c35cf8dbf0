"""The GPU's branches on torch's `meta` device, whose tensors have a shape but no values.

An operation fails there if it mixes devices, or if it reads a value, for which the host of a real
GPU would have to wait. Fake CUDA tensors reach less far: a CPU build of torch cannot differentiate
them. `make gpu-check` counts the waits on a real card.
"""

import numpy as np
import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode  # the name in torch's manual

from benchmarks.plain import OBJECTIVES
from recprism.effectiveness import ranking
from recprism.effectiveness.gpu_ranking import largest_unseen
from recprism.training import backend, deferred
from tests.models.examples import build, clustered

TRAIN, _ = clustered()
USERS = np.arange(32)


@pytest.fixture
def started(monkeypatch):
    generator = torch.Generator()  # `meta` has none of its own
    monkeypatch.setitem(vars(deferred.torch), "Generator", lambda _: generator)
    monkeypatch.setattr(backend, "is_gpu", lambda _: True)

    def start(name):
        model = build(name, precision="bfloat16", device="meta", average_weights=True)
        model.start(TRAIN)
        return model

    return start


@pytest.mark.parametrize("name", OBJECTIVES)
def test_a_step_reads_no_value(name, started):
    model = started(name)
    loss = model.take_step(model.loss, backend.upload(USERS, model.torch_device), USERS)
    assert (loss.device.type, loss.shape, model.steps) == ("meta", (), 1)


@pytest.mark.parametrize("name", OBJECTIVES)
def test_a_ranking_reads_no_value(name, started):
    model = started(name)
    scores = model.decode(model.encode(TRAIN[USERS], USERS))
    _, items = largest_unseen(scores, np.array([3, 70]), 5)
    assert (items.device.type, items.shape) == ("meta", (32, 5))


@pytest.mark.skipif(torch.cuda.is_available(), reason="fake tensors cannot be pinned for a card")
def test_fake_cuda_scores_are_ranked_on_their_device():
    with FakeTensorMode():
        scores = torch.zeros(32, TRAIN.shape[1], device="cuda")
        values, items = ranking._select(scores, TRAIN, slice(0, 32), 5)
    assert (values.is_cuda, items.is_cuda, items.shape) == (True, True, (32, 5))


def test_a_step_that_reads_a_value_is_caught(started):
    model = started("multidae")
    with pytest.raises(NotImplementedError, match="meta tensor"):
        model.loss(backend.upload(USERS, model.torch_device))


@pytest.mark.parametrize(
    ("has_bfloat16", "dtype"), [(True, torch.bfloat16), (False, torch.float32)]
)
def test_a_gpu_multiplies_in_bfloat16_if_it_can(has_bfloat16, dtype, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: has_bfloat16)
    assert backend.choose_dtype("auto", torch.device("cuda")) == dtype
