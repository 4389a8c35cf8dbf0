"""A trained model's file: arrays and JSON in one .npz, with no pickle and no torch format.

Each group of arrays has a prefix of its own. Format 2 added sparse weights and `folds_in`.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from recprism.files import atomic, check_format, reading
from recprism.models.base import Model, class_path, model_class
from recprism.models.packing import pack, unpack

FORMAT_VERSION = 2
_WEIGHT = "weight"


@dataclass(frozen=True)
class TrainedModel:
    """A model with the ids of its users and items, and the histories that it was fitted on."""

    model: Model
    users: list[str]
    items: list[str]
    history: csr_array

    def write(self, path: Path) -> None:
        write_model_file(path, *self.to_contents())

    @classmethod
    def read(cls, path: Path, device: str = "cpu") -> Self:
        return cls.from_contents(*read_model_file(path), device)

    def to_contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The file's header and arrays."""
        arrays, sparse_weights = pack(self.model.weights, _WEIGHT)
        header = {
            "class": class_path(type(self.model)),
            "settings": self.model.settings.model_dump(mode="json"),
            "seed": self.model.seed,
            "folds_in": self.model.folds_in,
            "sparse_weights": sparse_weights,
            "users": self.users,
            "items": self.items,
        }
        return header, arrays | {"offsets": self.history.indptr, "history": self.history.indices}

    @classmethod
    def from_contents(
        cls, header: dict[str, Any], arrays: dict[str, np.ndarray], device: str = "cpu"
    ) -> Self:
        model = model_class(header["class"])(header["settings"], header["seed"], device)
        model.folds_in = header.get("folds_in", False)
        model.restore(unpack(arrays, header.get("sparse_weights", {}), _WEIGHT))
        users, items = header["users"], header["items"]
        parts = np.ones(len(arrays["history"]), np.float32), arrays["history"], arrays["offsets"]
        return cls(model, users, items, csr_array(parts, shape=(len(users), len(items))))


def write_model_file(path: Path, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    text = json.dumps({"format": FORMAT_VERSION} | header)
    # Given a name, NumPy would add .npz to it.
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, header=np.frombuffer(text.encode(), np.uint8), **arrays)


def read_model_file(path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    with reading(path), np.load(path) as file:
        arrays = dict(file)
        header = json.loads(arrays.pop("header").tobytes())
        check_format(path, header.pop("format"), FORMAT_VERSION)
    return header, arrays
