"""A trained model's file: arrays and JSON in one .npz, with no pickle and no torch format."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from recprism.errors import InputError
from recprism.files import atomic, check_format, reading
from recprism.models.base import Model, as_array, model_class

FORMAT_VERSION = 1
_WEIGHT = "weight."


@dataclass(frozen=True)
class TrainedModel:
    """A model with the ids of its users and items, and the histories that it was fitted on."""

    model: Model
    users: list[str]
    items: list[str]
    history: csr_array

    def write(self, path: Path) -> None:
        kind = type(self.model)
        header = {
            "format": FORMAT_VERSION,
            "class": f"{kind.__module__}.{kind.__qualname__}",
            "settings": self.model.settings.model_dump(mode="json"),
            "seed": self.model.seed,
            "folds_in": self.model.folds_in,
            "users": self.users,
            "items": self.items,
        }
        arrays = {_WEIGHT + name: as_array(weight) for name, weight in self.model.weights.items()}
        for name, array in arrays.items():
            if array.dtype == object:
                raise InputError(f"{kind.__name__}'s {name} is not a dense array or tensor.")
        arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
        arrays["offsets"], arrays["history"] = self.history.indptr, self.history.indices
        with atomic(path) as scratch:
            np.savez(scratch, allow_pickle=False, **arrays)

    @classmethod
    def read(cls, path: Path, device: str = "cpu") -> "TrainedModel":
        with reading(path), np.load(path) as file:
            arrays = dict(file)
            header = json.loads(arrays["header"].tobytes())
            check_format(path, header["format"], FORMAT_VERSION)
        model = model_class(header["class"])(header["settings"], header["seed"], device)
        model.folds_in = header.get("folds_in", False)
        model.restore(
            {
                name.removeprefix(_WEIGHT): array
                for name, array in arrays.items()
                if name.startswith(_WEIGHT)
            }
        )
        users, items = header["users"], header["items"]
        parts = np.ones(len(arrays["history"]), np.float32), arrays["history"], arrays["offsets"]
        return cls(model, users, items, csr_array(parts, shape=(len(users), len(items))))
