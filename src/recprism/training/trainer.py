"""The training loop of every model that learns by gradient in torch."""

import math
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import PositiveFloat, PositiveInt
from scipy.sparse import csr_array, issparse

from recprism.models.base import DivergedError, IterativeModel, IterativeSettings, as_array
from recprism.models.space import Choice, Range
from recprism.training.deferred import averaging, backend, optimiser, sparse, torch


class GradientSettings(IterativeSettings):
    learning_rate: Annotated[PositiveFloat, Range(math.exp(-10), math.exp(-2), log=True)] = 1e-3
    """Adam's step size."""
    batch_size: Annotated[PositiveInt, Choice((128, 256, 512, 1024))] = 128
    """Users per step."""
    average_weights: bool | None = None
    """Keep the mean weights of the late steps. Unset, only the default search may turn it on."""


class GradientModel(IterativeModel):
    """Minimises `loss` + Σ `penalty` · weight² by Adam, on shuffled batches of sparse rows."""

    frozen: ClassVar[tuple[str, ...]] = ()
    """Weights that are stored but not trained."""
    resumable: ClassVar[bool] = False
    """A plug-in sets this if its epochs change nothing but the weights and `self.generator`."""
    _batch: tuple[torch.Tensor | None, np.ndarray | None] = (None, None)

    @abstractmethod
    def first_weights(self, interactions: csr_array) -> dict[str, torch.Tensor]:
        """The weights before training."""

    @abstractmethod
    def loss(self, batch: torch.Tensor) -> torch.Tensor:
        """The loss, less penalties, of some examples: rows of `self.rows` unless overridden."""

    @abstractmethod
    def represent(self, rows: sparse.Rows, users: torch.Tensor | None) -> torch.Tensor:
        """`encode` on the device, with no noise."""

    def penalty(self, name: str) -> float:
        """What multiplies a weight's sum of squares in the loss."""
        return 0.0 if "bias" in name else self.settings.l2

    def count_examples(self) -> int:
        return len(self.rows)

    def after_step(self) -> None:
        """A hook for constraints on the weights."""

    def start(self, interactions: csr_array) -> None:
        self.generator = torch.Generator(self.torch_device).manual_seed(self.seed)
        self.rows = sparse.Rows.from_matrix(interactions, self.torch_device)
        self.weights = self.first_weights(interactions)
        self.steps = 0
        self.adam = optimiser.Adam(
            [
                (weight.requires_grad_(), self.penalty(name))
                for name, weight in self.trained_weights()
            ],
            self.settings.learning_rate,
        )
        # A plug-in's settings need not extend `GradientSettings`.
        is_averaged = getattr(self.settings, "average_weights", False)
        self._average = averaging.WeightAverage(
            [weight for _, weight in self.trained_weights() if is_averaged]
        )

    def snapshot(self) -> dict[str, np.ndarray] | None:
        if not (self.resumable or self.is_built_in()):
            return None
        arrays = {name: as_array(tensor).copy() for name, tensor in self._changing().items()}
        return arrays | {
            "generator": as_array(self.generator.get_state()),
            "steps": np.array(self.steps),
        }

    def resume(self, arrays: dict[str, np.ndarray]) -> None:
        for name, tensor in self._changing().items():
            tensor.detach().copy_(torch.tensor(arrays[name]))
        self.steps = int(arrays["steps"])
        if len(arrays["generator"]) == len(self.generator.get_state()):
            self.generator.set_state(torch.tensor(arrays["generator"]))
        else:  # saved on another kind of device, whose generator differs
            self.generator.manual_seed(self.seed + self.steps)

    def _changing(self) -> dict[str, torch.Tensor]:
        dense = {
            f"weight.{name}": weight
            for name, weight in self.weights.items()
            if getattr(weight, "layout", None) == torch.strided
        }
        moments = {f"adam.{number}": part for number, part in enumerate(self.adam.state())}
        spare = {f"spare.{number}": part for number, part in enumerate(self._average.spare)}
        return dense | moments | spare

    def run_epoch(self) -> None:
        self.run_pass(self.loss)

    def run_pass(self, loss_of: Callable[[torch.Tensor], torch.Tensor]) -> None:
        """One step for each batch of the shuffled examples."""
        order = torch.randperm(
            self.count_examples(), generator=self.generator, device=self.torch_device
        )
        batches, on_host = (each.split(self.settings.batch_size) for each in (order, order.cpu()))
        self._average.swap()
        # Penalised weights decay into denormal numbers, which are many times slower.
        torch.set_flush_denormal(True)
        try:
            with backend.repeatable(self.torch_device):
                losses = [
                    self.take_step(loss_of, batch, copy.numpy())
                    for batch, copy in zip(batches, on_host, strict=True)
                ]
        finally:
            torch.set_flush_denormal(False)
        self._average.swap()
        if self._average.weights:
            self.after_step()  # a mean of weights need not keep their constraint
        if not torch.stack(losses).isfinite().all():
            raise DivergedError("Training diverged: the loss is not finite. Lower learning_rate.")

    def take_step(
        self,
        loss_of: Callable[[torch.Tensor], torch.Tensor],
        batch: torch.Tensor,
        on_host: np.ndarray,
    ) -> torch.Tensor:
        """Returns the loss. With the batch's copy on the host, no part of it waits for a GPU."""
        self._batch = batch, on_host
        loss = loss_of(batch)
        loss.backward()
        self.adam.step()
        self.after_step()
        self.steps += 1
        self._average.include(self.steps)
        return loss.detach()

    def rows_of(self, batch: torch.Tensor) -> sparse.Rows:
        """The training rows of these users."""
        current, on_host = self._batch
        return self.rows.take(batch, on_host if batch is current else None)

    def encode(self, histories: csr_array, users: np.ndarray | None) -> torch.Tensor:
        known = None if users is None else backend.upload(users, self.torch_device)
        with torch.no_grad(), backend.repeatable(self.torch_device):
            return self.represent(sparse.Rows.from_matrix(histories, self.torch_device), known)

    def restore(self, arrays: dict[str, Any]) -> None:
        self.weights = {name: self._stored_tensor(array) for name, array in arrays.items()}

    def _stored_tensor(self, array: Any) -> torch.Tensor:
        if issparse(array):
            return self.tensor(array)
        return torch.tensor(array, device=self.torch_device).contiguous()

    def environment(self) -> dict[str, str]:
        precision = str(self.dtype).removeprefix("torch.")
        return {"device": self.torch_device.type, "precision": precision}

    def count_parameters(self) -> int:
        return sum(weight.numel() for _, weight in self.trained_weights())

    def trained_weights(self) -> list[tuple[str, torch.Tensor]]:
        return [(name, weight) for name, weight in self.weights.items() if name not in self.frozen]

    @cached_property
    def torch_device(self) -> torch.device:
        return backend.choose_device(self.device)

    @cached_property
    def dtype(self) -> torch.dtype:
        """Of the large products in training. Weights, and all inference, stay in float32."""
        return backend.choose_dtype(self.precision, self.torch_device)

    def tensor(self, array: Any) -> torch.Tensor:
        """In float32 on the device; sparse if the array is."""
        if issparse(array):
            return sparse.from_scipy(array, self.torch_device)
        return torch.tensor(array, dtype=torch.float32, device=self.torch_device).contiguous()

    def zeros(self, *shape: int) -> torch.Tensor:
        return torch.zeros(shape, device=self.torch_device)

    def uniform(self, *shape: int) -> torch.Tensor:
        return torch.rand(shape, generator=self.generator, device=self.torch_device)

    def normal(self, *shape: int) -> torch.Tensor:
        return torch.randn(shape, generator=self.generator, device=self.torch_device)

    def random_items(self, *shape: int) -> torch.Tensor:
        return torch.randint(
            self.rows.n_items, shape, generator=self.generator, device=self.torch_device
        )

    def glorot(self, inputs: int, outputs: int) -> torch.Tensor:
        return (2 * self.uniform(inputs, outputs) - 1) * math.sqrt(6 / (inputs + outputs))

    def dropout(self, *shape: int) -> torch.Tensor:
        """1 / keep_probability for what is kept, 0 for what is dropped."""
        keep = self.settings.keep_probability
        return self.uniform(*shape).lt_(keep).div_(keep)
