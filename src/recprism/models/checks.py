"""Finding out in a second, before any tuning, that a plug-in cannot be saved and loaded."""

import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from recprism.errors import InputError
from recprism.models.base import IterativeModel, Model, as_array
from recprism.models.inference import user_codes
from recprism.models.storage import TrainedModel

log = logging.getLogger(__name__)
_SLICE = 256


def check_storable(
    kind: type[Model], fixed: dict[str, Any], interactions: csr_array, device: str = "cpu"
) -> None:
    """Train a plug-in on a corner of the data, and see that its stored copy behaves as it does.

    Settings outside `fixed` take their defaults. Built-in models pass at once.
    """
    if kind.is_built_in():
        return
    corner = _busiest_corner(interactions)
    one_epoch = {"epochs": 1} if issubclass(kind, IterativeModel) else {}
    with warnings.catch_warnings(action="ignore"):
        try:
            model = kind(fixed | one_epoch, 0, device)
            model.fit(corner)
            expected = _outputs(model, corner)
            is_repeatable = _agree(expected, _outputs(model, corner))
        except Exception as error:
            # It may need the whole data. A true fault shows itself in the first trial.
            log.info("%s's storage was not checked: %r on a small slice", kind.__name__, error)
            return
        copy = None
        try:
            copy = _stored_copy(model, corner)
            found = _outputs(copy, corner)
        except Exception as error:
            cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            raise _not_storable(model, copy, str(cause)) from error
    if is_repeatable and not _agree(expected, found):
        raise _not_storable(model, copy, "The loaded model gives other scores or codes")


def _busiest_corner(interactions: csr_array) -> csr_array:
    users = np.sort(np.argsort(-np.diff(interactions.indptr), kind="stable")[:_SLICE])
    rows = interactions[users]
    items = np.sort(np.argsort(-rows.sum(axis=0), kind="stable")[:_SLICE])
    return rows[:, items].sorted_indices()


def _stored_copy(model: Model, histories: csr_array) -> Model:
    users, items = (list(map(str, range(count))) for count in histories.shape)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.npz"
        TrainedModel(model, users, items, histories).write(path)
        return TrainedModel.read(path, model.device).model


def _outputs(model: Model, histories: csr_array) -> list[np.ndarray]:
    scores = model.decode(model.encode(histories, np.arange(histories.shape[0])))
    return [as_array(scores), user_codes(model, histories)]


def _agree(first: list[np.ndarray], second: list[np.ndarray]) -> bool:
    return all(
        a.shape == b.shape
        and np.allclose(a, b, 1e-3, 1e-4 * abs(a[np.isfinite(a)]).max(initial=0), equal_nan=True)
        for a, b in zip(first, second, strict=True)
    )


def _not_storable(model: Model, copy: Model | None, cause: str) -> InputError:
    message = f"{model.display_name()} does not survive saving and loading. {cause.rstrip('.')}."
    if copy is not None:
        if lost := sorted(vars(model).keys() - vars(copy).keys()):
            message += f" Training set {', '.join(f'self.{name}' for name in lost)}."
        message += (
            " Only self.weights is stored, and it comes back as NumPy and SciPy arrays: keep all"
            " that was learnt there, and rebuild the rest in `restore`."
        )
    return InputError(message)
