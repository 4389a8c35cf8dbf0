"""Torch and the modules built on it, imported at first use.

Model modules take them from here, so that checking a config never loads torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["averaging", "backend", "likelihoods", "optimiser", "sparse", "torch"]


class _Deferred:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._module), name)


if TYPE_CHECKING:
    import torch

    from recprism.training import averaging, backend, likelihoods, optimiser, sparse
else:
    torch = _Deferred("torch")
    averaging = _Deferred("recprism.training.averaging")
    backend = _Deferred("recprism.training.backend")
    likelihoods = _Deferred("recprism.training.likelihoods")
    optimiser = _Deferred("recprism.training.optimiser")
    sparse = _Deferred("recprism.training.sparse")
