"""Dense and sparse weights as the plain arrays that a file can hold, and back."""

from typing import Any

import numpy as np
from scipy import sparse

from recprism.errors import InputError
from recprism.models.base import as_array

SparseLayouts = dict[str, dict[str, Any]]
_PARTS = ("values", "coordinates")


def pack(weights: dict[str, Any], prefix: str) -> tuple[dict[str, np.ndarray], SparseLayouts]:
    """Arrays whose names start with `prefix`, and the JSON that describes the sparse weights."""
    arrays: dict[str, np.ndarray] = {}
    layouts: SparseLayouts = {}
    for name, weight in weights.items():
        weight = _from_sparse_tensor(weight)
        if sparse.issparse(weight):
            entries = weight.tocoo()
            arrays[f"{prefix}-values.{name}"] = entries.data
            arrays[f"{prefix}-coordinates.{name}"] = np.stack(entries.coords)
            layouts[name] = {
                "format": weight.format,
                "shape": list(map(int, weight.shape)),
                "is_matrix": sparse.isspmatrix(weight),  # whose `*` means something else
            }
        elif (array := as_array(weight)).dtype != object:
            arrays[f"{prefix}.{name}"] = array
        else:
            raise InputError(
                f"The weight {name!r} is a {type(weight).__name__}. "
                "Only arrays and tensors, dense or sparse, can be stored."
            )
    return arrays, layouts


def unpack(arrays: dict[str, np.ndarray], layouts: SparseLayouts, prefix: str) -> dict[str, Any]:
    """What `pack` was given, as NumPy and SciPy arrays."""
    weights = {
        name.removeprefix(f"{prefix}."): array
        for name, array in arrays.items()
        if name.startswith(f"{prefix}.")
    }
    for name, layout in layouts.items():
        values, coordinates = (arrays[f"{prefix}-{part}.{name}"] for part in _PARTS)
        kind = sparse.coo_matrix if layout["is_matrix"] else sparse.coo_array
        entries = kind((values, tuple(coordinates)), shape=tuple(layout["shape"]))
        weights[name] = entries.asformat(layout["format"])
    return weights


def _from_sparse_tensor(weight: Any) -> Any:
    """Anything else passes through, so that torch need not be imported."""
    layout = str(getattr(weight, "layout", ""))
    if not layout.startswith("torch.sparse_"):
        return weight
    entries = weight.detach().to_sparse_coo().coalesce()
    parts = as_array(entries.values()), tuple(as_array(entries.indices()))
    return sparse.coo_array(parts, shape=tuple(weight.shape)).asformat(
        layout.removeprefix("torch.sparse_")
    )
