"""A top-k sparse autoencoder with unit decoder rows, in NumPy so that an audit needs no torch."""

import numpy as np

from recprism.lenses.lens import at_unit_length, keep_largest

_BATCH, _LEARNING_RATE = 256, 0.003
_DECAYS = 0.9, 0.999

Weights = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Encoder, bias and decoder."""


def train_dictionary(
    inputs: np.ndarray, width: int, active: int, steps: int, rng: np.random.Generator
) -> Weights:
    """By Adam, from a random dictionary. `inputs` are centred, with a mean square of 1."""
    inputs = inputs.astype(np.float32)
    decoder = at_unit_length(rng.standard_normal((width, inputs.shape[1]), np.float32))
    weights = decoder.T.copy(), np.zeros(width, np.float32), decoder
    moments = [(np.zeros_like(weight), np.zeros_like(weight)) for weight in weights]
    for step in range(1, steps + 1):
        batch = inputs[rng.integers(len(inputs), size=_BATCH)]
        rate = _LEARNING_RATE * (1 - _DECAYS[1] ** step) ** 0.5 / (1 - _DECAYS[0] ** step)
        slopes = gradients(weights, batch, active)
        for weight, slope, (mean, square) in zip(weights, slopes, moments, strict=True):
            mean += (1 - _DECAYS[0]) * (slope - mean)
            square += (1 - _DECAYS[1]) * (slope**2 - square)
            weight -= rate * mean / (np.sqrt(square) + 1e-8)
        decoder[:] = at_unit_length(decoder)
    return weights


def gradients(weights: Weights, batch: np.ndarray, active: int) -> Weights:
    """Of the mean over rows of the squared error."""
    encoder, bias, decoder = weights
    codes = keep_largest(batch @ encoder + bias, active)
    of_output = 2 * (codes @ decoder - batch) / len(batch)
    of_codes = of_output @ decoder.T * (codes > 0)
    return batch.T @ of_codes, of_codes.sum(axis=0), codes.T @ of_output
