"""What every model offers. Models know nothing of ids, files or metrics."""

import hashlib
import sys
from abc import ABC, abstractmethod
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from pydantic import PositiveInt
from scipy.sparse import csr_array

from recprism.errors import InputError
from recprism.settings import Settings


class DivergedError(InputError):
    """Training reached values that are not finite."""


class Model(ABC):
    """A recommender: `fit` learns, `encode` reads histories and `decode` scores every item.

    Whatever `fit` learns belongs in `weights`, which is all that is stored.
    """

    Settings: ClassVar[Any] = Settings
    title: ClassVar[str | None] = None
    """The name in tables and figures."""
    has_codes: ClassVar[bool] = True
    """Whether `encode` gives a vector per user, to be measured for disentanglement."""
    usual: ClassVar[dict[str, Any]] = {}
    """Settings known to work, with which a pruned search begins."""

    def __init__(
        self, settings: Any, seed: int = 0, device: str = "cpu", precision: str = "auto"
    ) -> None:
        self.settings = self.Settings.model_validate(settings)
        self.seed = seed
        self.device = device
        self.precision = precision
        self.weights: dict[str, Any] = {}
        self.folds_in = False
        """Whether some users were held out of training, so that all are encoded as new ones."""

    @abstractmethod
    def fit(self, interactions: csr_array) -> None:
        """Learn from a 0/1 matrix of users × items."""

    @abstractmethod
    def encode(self, histories: csr_array, users: np.ndarray | None) -> Any:
        """One row per history. `users` are their rows in training, or None for new users."""

    @abstractmethod
    def decode(self, encoded: Any) -> Any:
        """A new array of users × items scores, for some rows of what `encode` gave."""

    def codes(self, encoded: Any) -> Any:
        """The users × dimensions matrix that the representation measures see."""
        return encoded.reshape(len(encoded), -1)

    def restore(self, arrays: dict[str, np.ndarray]) -> None:
        """Take stored weights in place of training."""
        self.weights = dict(arrays)

    def count_parameters(self) -> int:
        return sum(int(np.prod(weight.shape)) for weight in self.weights.values())


class IterativeSettings(Settings):
    epochs: PositiveInt
    """Passes over the data; chosen by early stopping unless fixed."""


class IterativeModel(Model):
    """A model trained in epochs, so that tuning can stop it early."""

    Settings: ClassVar[Any] = IterativeSettings

    @abstractmethod
    def start(self, interactions: csr_array) -> None:
        """Take the training data and draw the first weights."""

    @abstractmethod
    def run_epoch(self) -> None:
        """Pass over the training data once."""

    def epoch_cost(self) -> float:
        """In any unit, after `start`. Tuning compares trials at equal cost, not equal epochs."""
        return 1

    def fit(self, interactions: csr_array) -> None:
        self.start(interactions)
        for _ in range(self.settings.epochs):
            self.run_epoch()


def stops_early(model: type[Model], fixed: dict[str, Any]) -> bool:
    """Whether the number of epochs is left to the validation set."""
    return issubclass(model, IterativeModel) and "epochs" not in fixed


def model_class(path: str) -> type[Model]:
    """The class named `package.module.Class`; its module may lie in the working folder."""
    module, _, name = path.rpartition(".")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found = getattr(import_module(module), name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot import the model {path!r}: {error}.") from error
    if not (isinstance(found, type) and issubclass(found, Model)):
        raise InputError(f"{path!r} is not a subclass of recprism.models.base.Model.")
    return found


def as_array(values: Any) -> np.ndarray:
    """A NumPy view or copy of an array or of a tensor on any device."""
    return values.detach().cpu().numpy() if hasattr(values, "detach") else np.asarray(values)


def matrix_digest(matrix: csr_array) -> str:
    content = hashlib.sha256(repr(tuple(map(int, matrix.shape))).encode())
    for part in (matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data):
        content.update(np.ascontiguousarray(part).data)
    return content.hexdigest()
