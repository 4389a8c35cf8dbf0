"""The dimensions behind one user's recommendations."""

from typing import Any

import numpy as np

from recprism.dimensions.coded_model import CodedModel
from recprism.models.base import as_array

_BLOCK = 64


def leading_dimensions(
    coded: CodedModel, encoded: Any, items: np.ndarray, names: list[str], most: int
) -> list[list[dict[str, Any]]]:
    """For each of one user's items, the dimensions that raise its score most."""
    values, contributions = _contributions(coded, encoded, items)
    return [
        [
            {
                "dimension": f"z{at + 1}",
                "name": names[at],
                "value": float(values[at]),
                "contribution": float(of_item[at]),
            }
            for at in np.argsort(-of_item, kind="stable")[:most]
        ]
        for of_item in contributions.T
    ]


def _contributions(
    coded: CodedModel, encoded: Any, items: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One user's code in standard deviations, and dimensions × items: what each adds to a score.

    That is how far the score falls if the dimension alone is put at the users' mean. With a linear
    decoder, the contributions add up to the score less that of the mean code.
    """
    values = (coded.codes_of(encoded)[0] - coded.centre) / coded.deviations.clip(1e-30)
    decode, offsets = coded.trained.model.decode, -values[:, None] * coded.controls
    without = [
        as_array(decode(coded.moved(encoded, offsets[start : start + _BLOCK])))[:, items]
        for start in range(0, len(offsets), _BLOCK)
    ]
    return values, as_array(decode(coded.moved(encoded, 0 * offsets[0])))[
        :, items
    ] - np.concatenate(without)
