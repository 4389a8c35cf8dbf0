import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from recprism.measures.boosting import fit_boosted
from recprism.measures.preparation import standardise


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def tangled():
    """Skewed codes, and noisy factors that rest on several dimensions, alone and together."""
    rng = np.random.default_rng(0)
    codes = rng.normal(size=(800, 5))
    codes[:, 1] = np.exp(codes[:, 1])
    a, b, c, d, _ = codes.T
    signals = np.column_stack([a + 0.5 * b, c * d + c, np.abs(d) - 0.4 * a])
    signals += 0.4 * rng.normal(size=signals.shape)
    return standardise(codes), signals > np.diag(np.quantile(signals, [0.5, 0.8, 0.9], axis=0))


@pytest.fixture(scope="session")
def boosted(tangled):
    return fit_boosted(tangled[0], tangled[1].T, leaf_sizes=[1])
