"""Files of arrays: NumPy's, safetensors and PyTorch's. None of them can run code."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from recprism.errors import InputError
from recprism.reading.columns import names_for, plain
from recprism.reading.table_file import TableFile

ARRAY_FORMATS = (".npy", ".npz", ".safetensors", ".pt", ".pth", ".ckpt")
_ID_NAMES = names_for("user") | {"id", "ids", "userids"}


def load_arrays(file: TableFile) -> tuple[Any, Any]:
    """The file's matrix, and its rows' ids if the file has them."""
    try:
        stored = _load(Path(file.path))
    except Exception as error:  # each format has errors of its own
        cause = getattr(error, "strerror", None) or "it is damaged, or holds more than plain arrays"
        raise InputError(f"{file.path} cannot be read: {cause}.") from error
    if not isinstance(stored, Mapping):
        return stored, None
    arrays = _flattened(stored)
    named = [name for name in arrays if plain(name) in _ID_NAMES and np.ndim(arrays[name]) == 1]
    ids = as_array(arrays.pop(named[0]), str(file)) if named else None
    matrices = [name for name in arrays if np.ndim(arrays[name]) == 2] or list(arrays)
    chosen = file.member or (matrices[0] if len(matrices) == 1 else None)
    if chosen not in arrays:
        raise InputError(
            f"{file.path} holds the arrays {', '.join(list(arrays)[:12])}. "
            f"Choose one with {file.given_as('member: NAME')}."
        )
    matrix = as_array(arrays[chosen], str(file))
    if ids is not None and len(ids) != len(matrix):
        raise InputError(f"{file} holds {len(ids)} ids for {len(matrix)} rows.")
    return matrix, ids


def _load(path: Path) -> Any:
    suffix = path.suffix.lower()
    if suffix in (".npy", ".npz"):
        stored = np.load(path)
        if isinstance(stored, np.ndarray):
            return stored
        with stored:
            from scipy.sparse import load_npz

            return load_npz(path) if {"format", "shape", "data"} <= set(stored) else dict(stored)
    if suffix == ".safetensors":
        from safetensors import numpy as with_numpy

        try:
            return with_numpy.load_file(path)
        except TypeError:  # NumPy has no bfloat16
            from safetensors import torch as with_torch

            return with_torch.load_file(path)
    import torch

    return torch.load(path, map_location="cpu", weights_only=True)


def _flattened(stored: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    for key, value in stored.items():
        if isinstance(value, Mapping):
            arrays |= _flattened(value, f"{prefix}{key}.")
        elif hasattr(value, "shape") or (isinstance(value, list) and plain(str(key)) in _ID_NAMES):
            arrays[f"{prefix}{key}"] = value
    return arrays


def as_array(source: Any, label: str) -> np.ndarray:
    """Anything like an array, with one row per user."""
    if hasattr(source, "detach"):  # a tensor, on any device and in any precision
        is_half = source.is_floating_point() and source.element_size() < 4
        source = (source.float() if is_half else source).numpy(force=True)
    try:
        array = np.asarray(source.toarray() if hasattr(source, "toarray") else source)
    except ValueError as error:
        raise InputError(f"The rows of {label} differ in length.") from error
    if array.ndim not in (1, 2) or array.dtype.kind in "cV":
        raise InputError(
            f"{label} must be real numbers with one row per user, not {array.dtype} of shape "
            f"{array.shape}."
        )
    return array
