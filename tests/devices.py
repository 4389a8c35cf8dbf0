"""The devices that tests run on.

"gpu-code" is the CPU on the branches written for a GPU, which checks their values on any machine.
"""

import pytest
import torch

from recprism.effectiveness import ranking
from recprism.training import backend

DEVICES = ["cpu", "gpu-code", *(["cuda"] if torch.cuda.is_available() else [])]


@pytest.fixture(params=DEVICES)
def device(request, monkeypatch):
    if request.param != "gpu-code":
        return request.param
    monkeypatch.setattr(backend, "is_gpu", lambda _: True)
    monkeypatch.setattr(ranking, "_is_on_gpu", torch.is_tensor)
    return "cpu"
