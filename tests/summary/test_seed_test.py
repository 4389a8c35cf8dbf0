"""The permutation test's false alarms and power. `benchmarks/correlations.py` is the long form."""

import numpy as np
import pytest
from scipy import stats

from benchmarks import correlations as simulation
from recprism.summary.seed_test import permute_seeds


def centred(grid):
    return grid - np.nanmean(grid, axis=1, keepdims=True)


@pytest.mark.parametrize("draw", simulation.NULLS)
def test_it_holds_its_level_where_the_papers_test_does_not(draw):
    paper, permutation = simulation.rejections(draw, 300)
    assert permutation <= 0.07 < paper


def test_it_holds_its_level_on_the_published_runs_made_null(reference_folder):
    grids = simulation.published_grids(reference_folder).values()
    draws = [draw for pair in grids for draw in simulation.permuted(*pair).values()]
    assert np.mean([simulation.rejections(draw, 60)[1] for draw in draws]) <= 0.05


def test_it_finds_a_strong_link():
    assert simulation.rejections(simulation.true_link, 200)[1] > 0.5


def test_one_subject_gets_scipys_permutation_test():
    x, y = centred(np.random.default_rng(0).normal(size=(2, 6)))
    options = {"permutation_type": "pairings", "alternative": "greater"}
    expected = stats.permutation_test([x], lambda moved: abs(moved @ y), **options)
    assert permute_seeds(x[None], y[None], share_seeds=False).p == pytest.approx(expected.pvalue)


def test_the_interval_leaves_out_zero_exactly_when_the_test_rejects():
    rng = np.random.default_rng(0)
    found = [simulation.correlated(*simulation.true_link(rng)) for _ in range(100)]
    assert all((each.p_permutation < 0.05) == (each.low * each.high > 0) for each in found)
    assert all(each.low <= each.r <= each.high for each in found)


def test_a_seed_that_lacks_a_run_keeps_its_place():
    x = np.random.default_rng(0).normal(size=(3, 5))
    x[0, 0] = np.nan
    assert permute_seeds(centred(x), centred(x), share_seeds=True).p == pytest.approx(1 / 24)
