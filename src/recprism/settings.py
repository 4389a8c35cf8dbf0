"""The base of every block of settings."""

from numbers import Integral

from pydantic import BaseModel, ConfigDict

from recprism.errors import InputError


class Settings(BaseModel):
    """Immutable, refuses unknown keys, and documents each field by the docstring below it."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


def checked_seed(seed: int) -> int:
    if not isinstance(seed, Integral) or not 0 <= seed < 2**31:
        raise InputError(f"The seed must be a whole number from 0 to {2**31 - 1}, not {seed!r}.")
    return int(seed)
