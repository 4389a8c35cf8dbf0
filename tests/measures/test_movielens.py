"""The measures of PureSVD-20 codes of MovieLens 1M, against the packages that the study used."""

import numpy as np
import pytest

from benchmarks import measures as peers
from recprism.measures.lime_matrix import lime_limit, lime_sampled
from recprism.measures.scores import completeness, disentanglement, mean_js_distance


@pytest.fixture(scope="module")
def ours(reference_folder):
    data = reference_folder / "data"
    return peers.evaluation_of(peers.movielens(data / "ml-1m.zip", data / "ml-10m/tags.dat"))


def test_d_and_c_agree_with_scikit_learns_boosted_trees(ours):
    importance = peers.scikit_learn_importance(ours)
    assert ours.score("disentanglement") == pytest.approx(disentanglement(importance), abs=0.01)
    assert ours.score("completeness") == pytest.approx(completeness(importance), abs=0.03)


def test_shap_global_agrees_with_the_interventional_explainer(ours):
    expected = mean_js_distance(peers.interventional_shap(ours, slice(None, None, 6)))
    assert ours.score("shap_global") == pytest.approx(expected, abs=0.01)


def test_lime_global_agrees_with_the_lime_package_at_the_papers_count(ours):
    rng = np.random.default_rng(0)
    codes = rng.permutation(ours.codes)
    expected = mean_js_distance(peers.lime_by_package(ours.probes, codes, 604, users=100))
    batched = mean_js_distance(lime_sampled(ours.probes, codes, 604, rng))
    assert batched == pytest.approx(expected, abs=0.01)


def test_lime_global_is_steady_across_seeds_and_budgets(ours):
    *usual, precise = (
        mean_js_distance(lime_limit(ours.probes, ours.codes, budget, np.random.default_rng(seed)))
        for seed, budget in enumerate([1024] * 8 + [10_240])
    )
    assert np.std(usual, ddof=1) < 0.005
    assert np.mean(usual) == pytest.approx(precise, abs=0.005)
