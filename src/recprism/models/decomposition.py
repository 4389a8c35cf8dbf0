"""Randomised SVDs of the interactions, shared between the trials of a search."""

import numpy as np
from scipy.sparse import csr_array

from recprism.models.base import matrix_digest

_ITERATIONS = 10
_REMEMBERED = 8
_recent: dict[tuple, tuple[np.ndarray, np.ndarray]] = {}


def truncated_svd(matrix: csr_array, rank: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """V (items × rank) and σ; fewer columns if the matrix is smaller than `rank`.

    Ranks up to 20, and then up to each multiple of 50, are cut from one decomposition. A trial
    therefore gets the same digits as a fit on its own.
    """
    computed = min(20 if rank <= 20 else -(-rank // 50) * 50, *matrix.shape)
    key = matrix_digest(matrix), computed, seed
    if key not in _recent:
        from sklearn.utils.extmath import randomized_svd

        _, sigma, right = randomized_svd(matrix, computed, n_iter=_ITERATIONS, random_state=seed)
        if len(_recent) == _REMEMBERED:
            del _recent[next(iter(_recent))]
        _recent[key] = right.T, sigma
    vectors, sigma = _recent[key]
    return vectors[:, :rank].copy(), sigma[:rank].copy()


def nce_embeddings(interactions: csr_array, rank: int, root: float, seed: int) -> np.ndarray:
    """V·√σ after weighting item j by max(0, log(users / popularity_j^root)) (Wu et al. 2019)."""
    popularity = np.maximum(interactions.sum(axis=0), 1)
    weights = np.maximum(0, np.log(interactions.shape[0]) - root * np.log(popularity))
    weighted = interactions.copy()
    weighted.data = weights[interactions.indices].astype(np.float32)
    vectors, sigma = truncated_svd(weighted, rank, seed)
    return np.pad(vectors * np.sqrt(sigma), [(0, 0), (0, rank - len(sigma))])
