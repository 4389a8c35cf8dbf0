import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from recprism.effectiveness.ranking import NO_ITEM, best_unseen
from recprism.errors import InputError
from recprism.models.base import DivergedError


@given(
    n_items=st.integers(1, 3000),
    k=st.integers(1, 120),
    decimals=st.sampled_from([0, 1, 6]),
    seen_share=st.sampled_from([0, 0.1, 0.97, 1]),
    seed=st.integers(0, 99),
)
def test_the_best_items_are_those_of_a_full_stable_sort(n_items, k, decimals, seen_share, seed):
    generator = np.random.default_rng(seed)
    scores = generator.normal(size=(9, n_items)).round(decimals).astype(np.float32)
    seen = generator.random(scores.shape) < seen_share
    found, _ = best_unseen(scores.copy(), csr_array(seen), slice(0, 9), k)
    for row, row_scores, row_seen in zip(found, scores, seen, strict=True):
        expected = [i for i in np.argsort(row_scores, kind="stable")[::-1] if not row_seen[i]][:k]
        assert row.tolist() == expected + [NO_ITEM] * (k - len(expected))


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("column", [0, 500, 1002])
def test_a_score_that_is_not_finite_is_never_ranked(bad, column):
    scores = np.random.default_rng(0).normal(size=(2, 1003))
    scores[1, column] = bad
    with pytest.raises(DivergedError):
        best_unseen(scores, csr_array((2, 1003)), slice(0, 2), 5)


def test_scores_of_the_wrong_shape_are_refused():
    with pytest.raises(InputError, match=r"shape \(3,\), not \(2, 3\)"):
        best_unseen(np.zeros(3), csr_array((2, 3)), slice(0, 2), 1)
