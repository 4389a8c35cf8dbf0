"""Fitting a lens to users' states."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from recprism.errors import InputError
from recprism.lenses.ica import independent_axes
from recprism.lenses.lens import Lens, at_unit_length
from recprism.lenses.regression import is_taught, regressed_axes
from recprism.lenses.settings import LensSettings
from recprism.lenses.sparse_autoencoder import train_dictionary
from recprism.lenses.whitening import Whitening

_MOST_USERS = 20_000
_MOST_COMPONENTS = 128


def fit_lens(
    states: np.ndarray,
    settings: LensSettings,
    seed: int,
    targets: pd.DataFrame | None = None,
) -> Lens:
    """`targets` are what a tags lens predicts: a row of numbers for each state, by user id."""
    if not np.isfinite(states).all():
        raise InputError("A lens needs codes without NaN or infinite values.")
    states = at_unit_length(states) if settings.unit_length else states
    names: list[str] = []
    is_sparse = settings.kind == "sae"
    most = _MOST_COMPONENTS if is_sparse else settings.dimensions or _MOST_COMPONENTS
    with threadpool_limits(1):  # the last digits of a sum depend on how it is divided
        whitening = Whitening.of(states, most)
        white = whitening.whiten(states)
        if is_sparse:
            encoder, bias, decoder = _sparse(white, whitening, settings, seed)
        else:
            if settings.kind == "ica":
                axes = independent_axes(white, seed)
            else:
                axes, names = _supervised(white, targets, may_widen=settings.dimensions is None)
            encoder, decoder = whitening.forward @ axes, axes.T @ whitening.backward
            bias = np.zeros(len(decoder))
    codes = Lens(settings, whitening.mean, encoder, bias, decoder, names).codes(states)
    # Named axes stay first, and the others follow by their share of the variance.
    order = np.argsort(-codes.var(axis=0) * np.square(decoder).sum(axis=1), kind="stable")
    order = np.concatenate([np.arange(len(names)), order[order >= len(names)]])
    arrays = whitening.mean, encoder[:, order], bias[order], decoder[order]
    mean, encoder, bias, decoder = (array.astype(np.float32) for array in arrays)
    return Lens(settings, mean, encoder, bias, decoder, names)


def sample_rows(rows: np.ndarray) -> np.ndarray:
    """Those of the users from whom a lens is fitted."""
    return np.sort(np.random.default_rng(0).permutation(rows)[:_MOST_USERS])


def untrained(settings: LensSettings) -> LensSettings | None:
    """The twin that a sparse autoencoder must beat. Other lenses have none."""
    return settings.model_copy(update={"steps": 0}) if settings.kind == "sae" else None


def _supervised(
    white: np.ndarray, targets: pd.DataFrame | None, may_widen: bool
) -> tuple[np.ndarray, list[str]]:
    if targets is None or targets.columns.empty:
        raise InputError("The tags lens needs tags or factors, and this dataset has none.")
    taught = is_taught(targets.index)
    axes, chosen = regressed_axes(white[taught], targets[taught].to_numpy(float), may_widen)
    return axes, [str(targets.columns[column]) for column in chosen]


def _sparse(
    white: np.ndarray, whitening: Whitening, settings: LensSettings, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The dictionary is learnt on the principal components at their own variances."""
    scale = np.sqrt(np.mean(whitening.deviations**2))
    width = settings.dimensions or 2 * white.shape[1]
    inputs, rng = white * whitening.deviations / scale, np.random.default_rng(seed)
    encoder, bias, decoder = train_dictionary(inputs, width, settings.active, settings.steps, rng)
    return whitening.axes @ encoder / scale, bias, decoder @ whitening.axes.T * scale
