import numpy as np
import pytest

from benchmarks.measures import lime_by_package
from recprism.measures.alternatives import fit_logistic
from recprism.measures.boosting import fit_boosted
from recprism.measures.lime_matrix import Quartiles, lime_limit, lime_sampled
from recprism.measures.preparation import standardise
from recprism.measures.scores import mean_js_distance, unit_columns


def rng(seed=0):
    return np.random.default_rng(seed)


def test_fixed_samples_match_the_lime_package(tangled, boosted):
    codes = tangled[0][:150]
    expected = lime_by_package(boosted, codes, 300)
    batched = np.mean([lime_sampled(boosted, codes, 300, rng(seed)) for seed in range(3)], axis=0)
    np.testing.assert_allclose(batched, expected, atol=0.006)
    assert mean_js_distance(batched) == pytest.approx(mean_js_distance(expected), abs=0.01)


def test_the_lime_package_approaches_the_limit(tangled, boosted):
    codes = tangled[0][:12]
    limit = lime_limit(boosted, codes, 8192, rng())
    by_package = [lime_by_package(boosted, codes, samples) for samples in (100, 1000, 10_000)]
    errors = [np.abs(matrix - limit).mean() for matrix in by_package]
    assert errors[0] > 2 * errors[1] > 4 * errors[2]
    values = [mean_js_distance(matrix) for matrix in [*by_package, limit]]
    assert values == sorted(values)


def test_very_many_samples_reach_the_limit(tangled, boosted):
    limit = lime_limit(boosted, tangled[0], 8192, rng(), rows=slice(2))
    sampled = lime_sampled(boosted, tangled[0], 600_000, rng(), rows=slice(2))
    np.testing.assert_allclose(sampled, limit, atol=0.004)
    assert mean_js_distance(sampled) == pytest.approx(mean_js_distance(limit), abs=0.01)


def test_the_limit_is_steady_across_seeds_and_budgets(tangled, boosted):
    runs = [(1024, 0), (1024, 1), (1024, 2), (10_240, 3)]
    values = [mean_js_distance(lime_limit(boosted, tangled[0], n, rng(s))) for n, s in runs]
    assert np.ptp(values) < 0.01


def test_the_limit_of_a_thousand_dimensions_is_known_for_a_step():
    codes = standardise(rng().normal(size=(200, 1000)))
    held = codes[:, [7]] > np.median(codes[:, 7])
    (probe,) = fit_boosted(codes, held.T, [1])
    chance = probe.probability(codes)
    jump = chance[held[:, 0]].mean() - chance[~held[:, 0]].mean()
    limit = lime_limit([probe], codes, 1024, rng())[:, 0]
    # Of the three other quartiles, two are across the step.
    assert limit[7] == pytest.approx(2 / 3 * jump, abs=0.01)
    assert np.delete(limit, 7).sum() < 0.01


def test_tied_codes_agree_with_many_samples(tangled):
    codes, factors = tangled
    mostly_greatest = np.minimum(codes[:, 4], -1)
    codes = standardise(np.column_stack([codes[:, :2].clip(0), codes[:, 2:4] > 0, mostly_greatest]))
    probes = fit_logistic(codes, factors.T)
    limit = lime_limit(probes, codes[:64], 4096, rng())
    assert (Quartiles(codes).frequency == 0).any()
    assert not limit[4].any()
    sampled = lime_sampled(probes, codes[:64], 50_000, rng())
    np.testing.assert_allclose(unit_columns(limit), unit_columns(sampled), atol=0.015)
