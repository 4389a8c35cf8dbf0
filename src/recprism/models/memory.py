"""A plain message for a model that is too large for the machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from scipy.sparse import csr_array

from recprism.errors import InputError
from recprism.models.base import Model
from recprism.models.costs import MEGABYTE, Size

# Torch raises a RuntimeError with one of these, on the CPU and on a GPU.
_TORCH_MESSAGES = ("can't allocate memory", "out of memory")


class TooLargeError(InputError):
    """A model does not fit into memory with these settings."""


@contextmanager
def within_memory(model: Model, interactions: csr_array) -> Iterator[None]:
    """Refuse a model that cannot fit, and explain an allocation that fails in the block."""
    size = Size(interactions.shape[0], interactions.shape[1], interactions.nnz)
    advice = (
        f"for {size.users:,} users and {size.items:,} items. Lower its size settings, such as "
        "latent_dim or batch_size, or raise min_item_interactions."
    )
    needed, present = model.cost(model.settings, size).least_megabytes, machine_megabytes()
    if needed > present:
        raise TooLargeError(
            f"This machine has {present / 1024:,.1f} GB of memory, but {model.display_name()} "
            f"needs at least {needed / 1024:,.1f} GB {advice}"
        )
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, MemoryError) or any(text in str(error) for text in _TORCH_MESSAGES):
            raise TooLargeError(f"{model.display_name()} ran out of memory {advice}") from error
        raise


def machine_megabytes() -> float:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / MEGABYTE
