from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.spatial.distance import jensenshannon
from scipy.stats import spearmanr
from sklearn.metrics import mutual_info_score, roc_auc_score

from recprism.factors.prediction import auc
from recprism.measures import scores
from recprism.measures.information import mutual_information

matrices = arrays(
    float, array_shapes(min_dims=2, max_dims=2, min_side=2), elements=st.integers(0, 9)
).filter(lambda matrix: matrix.any(axis=0).all())


@pytest.mark.parametrize(
    ("matrix", "disentanglement", "completeness"),
    [
        (np.eye(3), 1, 1),
        (np.ones((4, 3)), 0, 0),
        ([[1, 0], [0, 1], [0, 0]], 1, 1),
        ([[1, 0], [1, 0], [0, 1], [0, 1]], 1, 0.5),
        ([[1, 1, 0, 0], [0, 0, 1, 1]], 0.5, 1),
        ([[3, 1], [1, 3]], 0.188722, 0.188722),  # 1 − H(¼) in bits
        ([[2, 0], [1, 1]], 0.5, 0.75 * 0.081704 + 0.25),
    ],
)
def test_dci_of_known_matrices(matrix, disentanglement, completeness):
    matrix = np.array(matrix, dtype=float)
    assert scores.disentanglement(matrix) == pytest.approx(disentanglement, abs=1e-6)
    assert scores.completeness(matrix) == pytest.approx(completeness, abs=1e-6)


@given(matrices)
def test_js_distance_equals_scipys(matrix):
    pairs = [jensenshannon(*pair, base=2) for pair in combinations(matrix.T, 2)]
    assert scores.mean_js_distance(matrix) == pytest.approx(np.nan_to_num(pairs).mean(), abs=1e-6)


@given(matrices)
def test_scores_are_bounded_and_ignore_order(matrix):
    for score in (scores.disentanglement, scores.completeness, scores.mean_js_distance):
        assert 0 <= score(matrix) <= 1
        assert score(3 * matrix[::-1, ::-1]) == pytest.approx(score(matrix), abs=1e-6)


def test_gap_is_between_the_two_best_dimensions():
    information = np.array([[0.9, 0.2], [0.1, 0.2], [0.4, 0.0]])
    assert scores.mutual_information_gap(information) == pytest.approx(0.25)


def test_mutual_information_equals_scikit_learns(tangled):
    codes, factors = tangled[0], np.column_stack([tangled[1], tangled[1].sum(axis=1)])
    bins = codes.argsort(axis=0).argsort(axis=0) * 20 // len(codes)
    expected = [
        [mutual_info_score(column, held) / mutual_info_score(held, held) for held in factors.T]
        for column in bins.T
    ]
    np.testing.assert_allclose(mutual_information(codes, factors.T), expected, atol=1e-12)


def test_a_binary_dimension_tells_all_about_its_factor_whatever_its_sign():
    held = np.arange(1000)[:, None] < 20
    assert mutual_information(held * [1.0, -1.0], held.T) == pytest.approx(1)


def test_auc_equals_scikit_learns_with_ties(tangled):
    values, held = tangled[0][:, 0].round(), tangled[1][:, 0]
    assert auc(held, values) == pytest.approx(roc_auc_score(held, values))
    assert auc(held.astype(float), values) == pytest.approx(roc_auc_score(held, values))


def test_the_auc_of_a_quantity_follows_spearmans_correlation(tangled):
    quantity, values = tangled[0][:, 0], tangled[0][:, :2].sum(axis=1)
    assert auc(quantity, values) == pytest.approx((1 + spearmanr(quantity, values).statistic) / 2)
