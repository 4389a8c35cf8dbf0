"""A trained model seen through its code, with or without a lens."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from recprism.errors import InputError
from recprism.lenses.fitting import fit_lens, sample_rows, untrained
from recprism.lenses.lens import Lens, at_unit_length
from recprism.lenses.marks import Twin
from recprism.lenses.settings import LensSettings
from recprism.models.base import as_array
from recprism.models.inference import encoded_chunks, user_codes
from recprism.models.storage import TrainedModel

_WIDEST_STATE = 4096


@dataclass(frozen=True, eq=False)
class CodedModel:
    """A user's state is all that `encode` gives and the decoder reads, as one vector.

    For most models that is the code itself. For MacridVAE it is every coordinate of every
    concept. A lens reads the state, and a control moves it.
    """

    trained: TrainedModel
    lens: Lens | None = None

    def __post_init__(self) -> None:
        if not (model := self.trained.model).has_codes:
            raise InputError(f"{model.display_name()} has no user codes.")

    def with_lens(
        self, settings: LensSettings, seed: int, targets: pd.DataFrame | None = None
    ) -> CodedModel:
        """`targets` are what a tags lens predicts, indexed by user id."""
        rows = self.sample
        if targets is not None:
            users = pd.Index(self.trained.users)[rows]
            if lacking := list(users.difference(targets.index)[:3]):
                raise InputError(f"The factors have no row for users such as {lacking}.")
            targets = targets.loc[users]
        return CodedModel(self.trained, fit_lens(self._sample_states, settings, seed, targets))

    @property
    def twin(self) -> Twin | None:
        """For a sparse autoencoder: from a seed to the codes of an untrained one."""
        if self.lens and (settings := untrained(self.lens.settings)):
            return lambda seed: self.with_lens(settings, seed).codes
        return None

    @cached_property
    def codes(self) -> np.ndarray:
        """Users × dimensions."""
        if not self.lens:
            return user_codes(self.trained.model, self.trained.history)
        chunks = encoded_chunks(self.trained.model, self.trained.history)
        return np.concatenate([self.codes_of(encoded) for _, encoded in chunks])

    def codes_of(self, encoded: Any) -> np.ndarray:
        if self.lens:
            return self.lens.codes(self.states_of(encoded))
        return as_array(self.trained.model.codes(encoded))

    def states_of(self, encoded: Any) -> np.ndarray:
        """Where a plug-in's encoding is no short vector, its code stands in."""
        states = encoded if _is_vector(encoded) else self.trained.model.codes(encoded)
        return as_array(states).reshape(states.shape[0], -1).astype(np.float32, copy=False)

    @cached_property
    def sample(self) -> np.ndarray:
        """The rows from which lenses and deviations are taken: users with a history."""
        return sample_rows(np.flatnonzero(np.diff(self.trained.history.indptr)))

    @cached_property
    def centre(self) -> np.ndarray:
        return self.codes[self.sample].mean(axis=0, dtype=np.float64)

    @cached_property
    def deviations(self) -> np.ndarray:
        return self.codes[self.sample].std(axis=0, dtype=np.float64)

    @cached_property
    def controls(self) -> np.ndarray:
        """Dimensions × state: what raising each dimension by one deviation adds to the state.

        Where the code is only a summary of the state, that is the state's regression on it.
        """
        if self.lens:
            return self.deviations[:, None] * self.lens.decoder
        codes, states = self.codes[self.sample], self._sample_states
        if codes.shape == states.shape and np.allclose(
            codes, states, rtol=1e-3, atol=1e-3 * self.deviations.max()
        ):
            return np.diag(self.deviations)
        standard = (codes - self.centre) / self.deviations.clip(1e-30)
        return np.linalg.lstsq(standard, states - states.mean(axis=0), rcond=1e-6)[0]

    @property
    def variance_shares(self) -> np.ndarray:
        """Of the state's variance, the part that each dimension alone accounts for."""
        if not self.lens:
            return self.deviations**2 / max(np.sum(self.deviations**2), 1e-30)
        states = self._sample_states
        total = (
            (at_unit_length(states) if self.lens.settings.unit_length else states).var(axis=0).sum()
        )
        return np.square(self.controls).sum(axis=1) / total

    def moved(self, encoded: Any, offset: np.ndarray) -> Any:
        """The encoding with an offset, or one for each row, added to its state."""
        if not _is_vector(encoded):
            raise InputError(
                f"{self.trained.model.display_name()} cannot be steered: its `encode` must give "
                f"floats, at most {_WIDEST_STATE:,} for a user, that `decode` reads."
            )
        offset = np.atleast_2d(offset)
        if self.lens and self.lens.settings.unit_length:
            offset = offset * np.linalg.norm(self.states_of(encoded), axis=1, keepdims=True)
        offset = offset.reshape(-1, *encoded.shape[1:])
        if isinstance(encoded, np.ndarray):
            return encoded + offset.astype(encoded.dtype)
        return encoded + encoded.new_tensor(offset)

    @property
    def can_be_steered(self) -> bool:
        rows = self.sample[:1]
        return _is_vector(
            next(encoded_chunks(self.trained.model, self.trained.history[rows], rows))[1]
        )

    @cached_property
    def _sample_states(self) -> np.ndarray:
        chunks = encoded_chunks(self.trained.model, self.trained.history[self.sample], self.sample)
        return np.concatenate([self.states_of(encoded) for _, encoded in chunks])


def _is_vector(encoded: Any) -> bool:
    is_dense = isinstance(encoded, np.ndarray) or hasattr(encoded, "new_tensor")
    return (
        is_dense and "float" in str(encoded.dtype) and np.prod(encoded.shape[1:]) <= _WIDEST_STATE
    )
