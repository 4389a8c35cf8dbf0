"""The device, the precision and the fastest matrix product for them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils import deterministic

from recprism.errors import InputError


def choose_device(device: str) -> torch.device:
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("device: cuda is set, but torch finds no CUDA device here.")
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    return torch.device(device)


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    """`auto` means bfloat16 only on hardware with instructions for it: emulation is slow."""
    if precision != "auto":
        return getattr(torch, precision)
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if is_native else torch.float32


def is_gpu(device: torch.device) -> bool:
    """There, no shape may depend on a tensor's values: the host would have to wait for them."""
    return device.type == "cuda"


@contextmanager
def repeatable(device: torch.device) -> Iterator[None]:
    """On a GPU, scattered sums are added in a fixed order, so that a seed gives the same digits."""
    if not is_gpu(device) or torch.are_deterministic_algorithms_enabled():
        yield
        return
    # `use_deterministic_algorithms` would import the compiler. A plug-in may need other kernels.
    torch.set_deterministic_debug_mode("warn")
    was_filling = deterministic.fill_uninitialized_memory  # type: ignore[attr-defined]
    deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    try:
        yield
    finally:
        torch.set_deterministic_debug_mode("default")
        deterministic.fill_uninitialized_memory = was_filling  # type: ignore[attr-defined]


def upload(array: np.ndarray, device: torch.device) -> Tensor:
    """Indices on the device, without waiting for the work that is queued there."""
    indices = torch.tensor(array, dtype=torch.int64)
    is_pinned = device.type == "cuda" and torch.cuda.is_available()
    return (indices.pin_memory() if is_pinned else indices).to(device, non_blocking=True)


def multiply(left: Tensor, right: Tensor, out: Tensor | None = None) -> Tensor:
    """left @ right, without gradient. In float32 NumPy's BLAS outruns torch's on one thread.

    On several, the two libraries' idle threads would spin and take the cores from each other.
    """
    if is_gpu(left.device) or left.dtype == torch.bfloat16 or torch.get_num_threads() > 1:
        return torch.mm(left.detach(), right.detach(), out=out)
    target: Any = None if out is None else out.numpy()
    with np.errstate(all="ignore"):  # divergence is detected on the loss
        return torch.from_numpy(np.matmul(left.detach().numpy(), right.detach().numpy(), target))


def product(left: Tensor, right: Tensor, dtype: torch.dtype) -> Tensor:
    """left @ right, computed in `dtype` forward and backward."""
    return _Product.apply(left.to(dtype), right.to(dtype)).float()


def gram(points: Tensor, dtype: torch.dtype) -> Tensor:
    """points.T @ points, whose gradient takes one product where `product` would take two."""
    return _Gram.apply(points.to(dtype)).float()


def unit(vectors: Tensor) -> Tensor:
    """At length 1 along the last axis; a zero vector stays zero."""
    return vectors * (vectors * vectors).sum(-1, keepdim=True).clamp(min=1e-12).rsqrt()


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, left: Tensor, right: Tensor) -> Tensor:
        context.save_for_backward(left, right)
        return multiply(left, right)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        left, right = context.saved_tensors
        gradient = gradient.contiguous()
        return multiply(gradient, right.T), multiply(left.T, gradient)


class _Gram(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, points: Tensor) -> Tensor:
        context.save_for_backward(points)
        return multiply(points.T, points)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        return multiply(context.saved_tensors[0], gradient + gradient.T)
