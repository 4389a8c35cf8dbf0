"""A plain `torch.nn.Module` as a model: with tuning, early stopping, storage and devices."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from scipy.sparse import csr_array

from recprism.errors import InputError
from recprism.models.base import as_array
from recprism.training.deferred import sparse, torch
from recprism.training.trainer import GradientModel, GradientSettings

_STATE = "module."
_METHODS = ("loss", "encode", "decode")


class ModuleModel(GradientModel):
    """Subclass it and set `Module`, which is called with the training matrix and the settings.

    The module has `loss(histories, users)`, `encode(histories, users)` and `decode(codes)`, and
    may have `item_vectors()`. Histories are dense 0/1 rows, and `users` is None for new users.
    Loading builds the module again from the stored matrix, and then loads its `state_dict`.
    """

    Settings: ClassVar[Any] = GradientSettings
    Module: ClassVar[Callable[[csr_array, Any], Any]]

    def first_weights(self, interactions: csr_array) -> dict[str, Any]:
        self._build(interactions)
        return self._current_weights()

    def penalty(self, name: str) -> float:
        return 0.0

    def run_epoch(self) -> None:
        seed = torch.randint(2**62, (), generator=self.generator, device=self.torch_device)
        with self._seeded(int(seed)):
            self.module.train()
            super().run_epoch()
        self.module.eval()
        self.weights = self._current_weights()  # the module may have replaced a buffer

    def loss(self, batch: torch.Tensor) -> torch.Tensor:
        return self.module.loss(self.rows_of(batch).dense(), batch)

    def represent(self, rows: sparse.Rows, users: torch.Tensor | None) -> torch.Tensor:
        return self.module.encode(rows.dense(), users)

    def decode(self, encoded: torch.Tensor) -> torch.Tensor:
        with torch.no_grad():
            return self.module.decode(encoded)

    def item_vectors(self) -> np.ndarray:
        if not hasattr(self.module, "item_vectors"):
            return super().item_vectors()
        with torch.no_grad():
            return as_array(self.module.item_vectors())

    def restore(self, arrays: dict[str, Any]) -> None:
        self._build(arrays["interactions"])
        super().restore({name: arrays[name] for name in arrays if name.startswith(_STATE)})
        state = {name.removeprefix(_STATE): tensor for name, tensor in self.weights.items()}
        self.module.load_state_dict(state)
        self.weights = self._current_weights()

    def trained_weights(self) -> list[tuple[str, torch.Tensor]]:
        return [pair for pair in self.module.named_parameters() if pair[1].requires_grad]

    @cached_property
    def dtype(self) -> torch.dtype:
        return torch.float32

    def _build(self, interactions: csr_array) -> None:
        if not hasattr(self, "Module"):
            raise InputError(
                f"{self.display_name()} needs `Module = ` and your torch module's class."
            )
        self.interactions = interactions
        with self._seeded(self.seed):
            # A copy, since the matrix serves later trials too.
            module = type(self).Module(interactions.copy(), self.settings)
        if lacking := [name for name in _METHODS if not hasattr(module, name)]:
            raise InputError(f"{type(module).__name__} lacks the methods {', '.join(lacking)}.")
        self.module = module.to(self.torch_device).eval()

    def _current_weights(self) -> dict[str, Any]:
        return self.module.state_dict(prefix=_STATE) | {"interactions": self.interactions}

    @contextmanager
    def _seeded(self, seed: int) -> Iterator[None]:
        """A module draws from torch's global generator, which is left as it was found."""
        gpus = [self.torch_device] if self.torch_device.type == "cuda" else []
        with torch.random.fork_rng(gpus):
            torch.manual_seed(seed)
            yield
