import lightgbm
import numpy as np
import pytest
from sklearn.metrics import log_loss

from recprism.factors.prediction import stratified_halves
from recprism.measures import boosting
from recprism.measures.alternatives import fit_forests, fit_logistic


@pytest.mark.parametrize("is_binary", [True, False])
def test_importance_is_the_fall_in_squared_residuals(tangled, is_binary):
    codes, factors = tangled
    held = factors[:, 2] if is_binary else (factors @ [1, 2, 3] + 0.5) / 7
    (probe,) = boosting.fit_boosted(codes, [held], [1])
    expected = np.zeros(codes.shape[1])

    def add_falls(node, rows, residuals):
        if "split_feature" in node:
            left = codes[rows, node["split_feature"]] <= node["threshold"]
            errors = [residuals[p].var() * len(p) for p in (rows, rows[left], rows[~left])]
            expected[node["split_feature"]] += errors[0] - errors[1] - errors[2]
            add_falls(node["left_child"], rows[left], residuals)
            add_falls(node["right_child"], rows[~left], residuals)

    for index, tree in enumerate(probe.model.dump_model()["tree_info"]):
        before = probe.model.predict(codes, num_iteration=index) if index else held.mean()
        add_falls(tree["tree_structure"], np.arange(len(codes)), held - before)
    np.testing.assert_allclose(probe.importance(), expected, rtol=1e-4)


def test_shap_values_equal_lightgbms(tangled, boosted):
    for probe in boosted:
        expected = probe.model.predict(tangled[0], pred_contrib=True, num_threads=1)[:, :-1]
        np.testing.assert_allclose(probe.shap_values(tangled[0]), expected, atol=1e-5)


def test_a_sweep_equals_predictions_on_altered_rows(tangled, boosted):
    codes, held = tangled[0], [tangled[1][:, 0], (tangled[0][:, 0].argsort().argsort() + 0.5) / 800]
    rng = np.random.default_rng(0)
    points, grid = codes[:12].T.reshape(5, 2, 6), codes[20:26].T.reshape(5, 2, 3)
    for probe in [*boosted, *fit_forests(codes, held, rng), *fit_logistic(codes, held)]:
        swept = dict(probe.sweep(points, grid))
        assert list(swept) == list(np.flatnonzero(probe.importance()))
        for dimension, chance in swept.items():
            for group, step in np.ndindex(2, 3):
                rows = points[:, group].T.copy()
                rows[:, dimension] = grid[dimension, group, step]
                np.testing.assert_allclose(chance[group, step], probe.probability(rows), atol=1e-5)


@pytest.mark.parametrize("flipped", [0, 0.2, 0.27])
def test_the_search_finds_the_whole_grids_best(tangled, flipped):
    codes, factors = tangled
    for held in (factors ^ (np.random.default_rng(1).random(factors.shape) < flipped)).T[:2]:
        binned = lightgbm.Dataset(codes, held, params=boosting.PARAMETERS).construct()
        validation = boosting.CrossValidation(binned, held)
        best = min(
            attempt
            for rate in boosting.LEARNING_RATES
            for size in (1, 20)
            for attempt in validation.attempts(rate, size)
        )
        assert boosting.search(validation, (1, 20)) == (best.choice, best.auc)


def test_attempts_are_scored_on_users_that_the_trees_never_saw(tangled):
    codes, held = tangled[0], tangled[1][:, 1]
    binned = lightgbm.Dataset(codes, held, params=boosting.PARAMETERS).construct()
    halves, losses = stratified_halves(held), []
    for train, test in (halves, halves[::-1]):
        fold = lightgbm.Dataset(codes[train], held[train], reference=binned)
        model = lightgbm.train(
            boosting.PARAMETERS | {"objective": "binary", "min_data_in_leaf": 1}, fold, 100
        )
        losses.append(log_loss(held[test], model.predict(codes[test])))
    *_, attempt = boosting.CrossValidation(binned, held).attempts(0.1, 1)
    assert attempt.log_loss == pytest.approx(np.mean(losses))
    assert abs(held[halves[0]].sum() - held[halves[1]].sum()) <= 1
