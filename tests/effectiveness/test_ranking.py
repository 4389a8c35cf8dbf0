import numpy as np
import pytest
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from recprism.effectiveness.ranking import NO_ITEM, rank_encoded
from recprism.errors import InputError
from recprism.models.base import DivergedError


def ranked(scores, seen, k, device):
    chunks = [(slice(0, seen.shape[0]), torch.tensor(scores, device=device))]
    return rank_encoded(lambda block: block, chunks, csr_array(seen), k)[0]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    n_items=st.integers(1, 3000),
    k=st.integers(1, 120),
    decimals=st.sampled_from([0, 1, 6]),
    seen_share=st.sampled_from([0, 0.1, 0.97, 1]),
    seed=st.integers(0, 99),
)
def test_the_best_items_are_those_of_a_full_stable_sort(
    device, n_items, k, decimals, seen_share, seed
):
    generator = np.random.default_rng(seed)
    scores = generator.normal(size=(9, n_items)).round(decimals).astype(np.float32)
    seen = generator.random(scores.shape) < seen_share
    found = ranked(scores, seen, k, device)
    for row, row_scores, row_seen in zip(found, scores, seen, strict=True):
        expected = [i for i in np.argsort(row_scores, kind="stable")[::-1] if not row_seen[i]][:k]
        assert row.tolist() == expected + [NO_ITEM] * (k - len(expected))


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("column", [0, 500, 1002])
def test_a_score_that_is_not_finite_is_never_ranked(bad, column, device):
    scores = np.random.default_rng(0).normal(size=(2, 1003))
    scores[1, column] = bad
    with pytest.raises(DivergedError):
        ranked(scores, np.zeros(scores.shape), 5, device)


def test_scores_of_the_wrong_shape_are_refused():
    with pytest.raises(InputError, match=r"shape \(2,\), not \(2, 3\)"):
        ranked(np.zeros(2), np.zeros((2, 3)), 1, "cpu")


def test_codes_on_a_gpu_may_be_decoded_to_an_array_of_many_rows(device):
    scores = np.random.default_rng(0).normal(size=(700, 20)).astype(np.float32)
    chunks = [(slice(0, 700), torch.tensor(scores, device=device))]
    found, _ = rank_encoded(lambda block: block.cpu().numpy(), chunks, csr_array(scores.shape), 3)
    np.testing.assert_array_equal(found, np.argsort(-scores)[:, :3])
