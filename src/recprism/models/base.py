"""What every model offers. Models know nothing of ids, files or metrics."""

import hashlib
import sys
from abc import ABC, abstractmethod
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import PositiveInt
from scipy.sparse import csr_array

from recprism.errors import InputError
from recprism.models.costs import Cost, Size, network_megabytes
from recprism.models.space import EarlyStopping, search_space, written_defaults
from recprism.settings import Settings

Epochs = Annotated[PositiveInt, EarlyStopping()]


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
    uses_gpu: ClassVar[bool] = True
    """Whether its jobs should ask a cluster for a GPU when the study's device is one."""
    usual: ClassVar[dict[str, Any]] = {}
    """Where a pruned search begins: the settings' defaults, and whatever a class adds here."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        defaults = written_defaults(cls.Settings) if "Settings" in vars(cls) else {}
        known = {name: value for name, value in defaults.items() if value is not None}
        cls.usual = cls.usual | known | vars(cls).get("usual", {})

    def __init__(
        self, settings: Any, seed: int = 0, device: str = "cpu", precision: str = "auto"
    ) -> None:
        if isinstance(settings, dict):
            settings = self._stand_ins(settings) | settings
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

    def item_vectors(self) -> np.ndarray:
        """Items × dimensions, for a model that has learnt a vector for each item."""
        advice = "" if self.is_built_in() else " Give its class an `item_vectors` method."
        raise InputError(f"{self.display_name()} has no item vectors.{advice}")

    def restore(self, arrays: dict[str, Any]) -> None:
        """Take stored weights in place of training."""
        self.weights = dict(arrays)

    def count_parameters(self) -> int:
        return sum(
            int(weight.nnz if hasattr(weight, "nnz") else np.prod(np.shape(weight)))
            for weight in self.weights.values()
        )

    def environment(self) -> dict[str, str]:
        """The device and precision of training, with `auto` resolved."""
        on_gpu = self.uses_gpu and self.device == "cuda"
        return {"device": "cuda" if on_gpu else "cpu", "precision": "float32"}

    def narrow_to(self, rank: int) -> None:
        """Record that the data had only so many dimensions to fill `latent_dim` with."""
        self.settings = self.settings.model_copy(update={"latent_dim": rank})

    @classmethod
    def cost(cls, settings: Any, size: Size) -> Cost:
        """A guess from the settings' usual names, for a model that gives no estimate."""
        width, batch_size = (
            value if isinstance(value := getattr(settings, name, 0), int) else 0
            for name in ("latent_dim", "batch_size")
        )
        seconds = (0.2 if issubclass(cls, IterativeModel) else 5) * size.relative_cells
        return Cost(seconds, network_megabytes(size, width, batch_size))

    @classmethod
    def display_name(cls) -> str:
        return cls.title or cls.__name__

    @classmethod
    def is_built_in(cls) -> bool:
        return cls.__module__.startswith("recprism.")

    @classmethod
    def _stand_ins(cls, given: dict[str, Any]) -> dict[str, Any]:
        """For a plug-in's settings that have no default: the usual value, or the range's middle."""
        space, found = search_space(cls.Settings), {}
        for name, field in cls.Settings.model_fields.items():
            if name in given or not field.is_required():
                continue
            if name in cls.usual:
                found[name] = cls.usual[name]
            elif name in space:
                middle = space[name].middle
                found[name] = round(middle) if field.annotation is int else middle
            else:
                raise InputError(f"{cls.display_name()}'s {name} has no default. Give it a value.")
        return found


class IterativeSettings(Settings):
    epochs: Epochs = 100
    """Passes over the data; in tuning, chosen by early stopping unless fixed."""


class IterativeModel(Model):
    """A model trained in epochs, so that tuning can stop it early."""

    Settings: ClassVar[Any] = IterativeSettings
    warm_up_epochs: ClassVar[int] = 0
    """For a model whose score dips before it rises: a pruned search stops no trial sooner."""

    @abstractmethod
    def start(self, interactions: csr_array) -> None:
        """Take the training data and draw the first weights."""

    @abstractmethod
    def run_epoch(self) -> None:
        """Pass over the training data once."""

    def epoch_cost(self) -> float:
        """In any unit, after `start`. Tuning compares trials at equal cost, not equal epochs."""
        return 1

    def snapshot(self) -> dict[str, np.ndarray] | None:
        """A copy of all that the epochs so far have changed; None if training cannot resume."""
        return None

    def resume(self, arrays: dict[str, np.ndarray]) -> None:
        """After `start`, take a `snapshot` in place of the epochs that led to it."""
        raise InputError(f"{self.display_name()} cannot resume its training.")

    def fit(self, interactions: csr_array) -> None:
        self.start(interactions)
        for _ in range(self.settings.epochs):
            self.run_epoch()


def stops_early(model: type[Model], fixed: dict[str, Any]) -> bool:
    """Whether the number of epochs is left to the validation set."""
    return issubclass(model, IterativeModel) and "epochs" not in fixed


def class_path(model: type[Model]) -> str:
    return f"{model.__module__}.{model.__qualname__}"


def model_class(path: str) -> type[Model]:
    """The class named `package.module.Class`; its module may lie in the working folder."""
    if defined := _defined_in_passing(path):
        return defined
    module, _, name = path.rpartition(".")
    if module == "__main__":
        raise InputError(
            f"The model {name} was defined in a notebook or script. Define it here first, "
            "or move it to a module and fit it again."
        )
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found = getattr(import_module(module), name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot import the model {path!r}: {error}.") from error
    if not (isinstance(found, type) and issubclass(found, Model)):
        raise InputError(f"{path!r} is not a subclass of recprism.models.base.Model.")
    return found


def _defined_in_passing(path: str) -> type[Model] | None:
    """The latest class of that name in a notebook, function or class, where no import leads."""
    found, family = None, list(Model.__subclasses__())
    for member in family:
        family += member.__subclasses__()
        out_of_reach = member.__module__ == "__main__" or "." in member.__qualname__
        if out_of_reach and class_path(member) == path:
            found = member
    if path.startswith("__main__."):
        bound = getattr(sys.modules["__main__"], path.removeprefix("__main__."), None)
        if bound in family:
            return bound
    return found


def as_array(values: Any) -> np.ndarray:
    """A NumPy view or copy of an array or of a tensor on any device."""
    return values.detach().cpu().numpy() if hasattr(values, "detach") else np.asarray(values)


def matrix_digest(matrix: csr_array) -> str:
    content = hashlib.sha256(repr(tuple(map(int, matrix.shape))).encode())
    for part in (matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data):
        content.update(np.ascontiguousarray(part).data)
    return content.hexdigest()
