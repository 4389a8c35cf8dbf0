"""What the models that come from the library `implicit` share."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from scipy.sparse import csr_array, csr_matrix

from recprism.models.base import DivergedError


def implicit_matrix(interactions: csr_array) -> csr_matrix:
    parts = interactions.indices.astype(np.int32), interactions.indptr.astype(np.int32)
    return csr_matrix((interactions.data, *parts), shape=interactions.shape)


@contextmanager
def calling_implicit(advice: str) -> Iterator[None]:
    """Keep BLAS to one thread, as `implicit` asks, and report divergence with this advice."""
    from implicit.recommender_base import ModelFitError
    from threadpoolctl import threadpool_limits

    try:
        with threadpool_limits(1, "blas"):
            yield
    except ModelFitError as error:
        raise DivergedError(f"Training diverged. {advice}") from error
