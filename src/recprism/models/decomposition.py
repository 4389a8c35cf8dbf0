"""Randomised SVDs of the interactions, shared between the trials of a search."""

import numpy as np
from scipy.sparse import csr_array

from recprism.models.base import matrix_digest
from recprism.models.costs import Cost, Size, float_megabytes, network_megabytes

_ITERATIONS = 10
_REMEMBERED = 8
_recent: dict[tuple, tuple[np.ndarray, np.ndarray]] = {}


def truncated_svd(matrix: csr_array, rank: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """V (items × rank) and σ; fewer columns if the matrix's own rank is lower.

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
    # Beyond the matrix's own rank, directions are rounding noise.
    rank = min(rank, max(1, int((sigma > 1e-5 * sigma[0]).sum())))
    return vectors[:, :rank].copy(), sigma[:rank].copy()


def nce_embeddings(interactions: csr_array, rank: int, root: float, seed: int) -> np.ndarray:
    """V·√σ after weighting item j by max(0, log(users / popularity_j^root)) (Wu et al. 2019)."""
    popularity = np.maximum(interactions.sum(axis=0), 1)
    weights = np.maximum(0, np.log(interactions.shape[0]) - root * np.log(popularity))
    weighted = interactions.copy()
    weighted.data = weights[interactions.indices].astype(np.float32)
    vectors, sigma = truncated_svd(weighted, rank, seed)
    return vectors * np.sqrt(sigma)


def decomposition_cost(rank: int, size: Size) -> Cost:
    rank = min(rank, size.users, size.items)
    least = float_megabytes(rank * (size.users + size.items))
    return Cost(5 * size.relative_cells, network_megabytes(size, rank), least)
