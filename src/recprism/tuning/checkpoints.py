"""The state of a trial or fit under way, so that an interruption costs only a few minutes."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from recprism.errors import InputError
from recprism.files import atomic, reading
from recprism.models.base import IterativeModel

_HEADER = "checkpoint.header"


@dataclass(frozen=True)
class SavedState:
    epoch: int
    """The number of epochs done."""
    notes: dict[str, Any]
    arrays: dict[str, np.ndarray]


@dataclass
class Checkpoint:
    """One file, which holds the latest state. A key says which training that belongs to."""

    path: Path
    minutes: float
    after_saving: Callable[[], object] = lambda: None
    _last_offer: float = field(default_factory=time.monotonic, init=False)

    def read(self, key: str) -> SavedState | None:
        """None if the file is missing, damaged, or of another training."""
        try:
            with reading(self.path), np.load(self.path) as file:
                arrays = dict(file)
                header = json.loads(arrays.pop(_HEADER).tobytes())
        except InputError:
            return None
        return (
            SavedState(header["epoch"], header["notes"], arrays) if header["key"] == key else None
        )

    def save_if_due(
        self, key: str, model: IterativeModel, epoch: int, notes: dict[str, Any]
    ) -> None:
        if time.monotonic() - self._last_offer < 60 * self.minutes:
            return
        if (arrays := model.snapshot()) is not None:
            header = json.dumps({"key": key, "epoch": epoch, "notes": notes}).encode()
            content: dict[str, Any] = arrays | {_HEADER: np.frombuffer(header, np.uint8)}
            with atomic(self.path) as scratch:
                np.savez(scratch, allow_pickle=False, **content)
            self.after_saving()
        self._last_offer = time.monotonic()

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
