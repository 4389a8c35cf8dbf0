import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.stats import ortho_group

from recprism.factors.users import Factors
from recprism.measures.measure import measure
from recprism.measures.names import BASELINE, MEASURES, NAMES
from recprism.measures.preparation import rotate
from recprism.measures.settings import MeasureSettings
from recprism.measures.stored import measure_stored

NO_NULLS = {"rotations": 0, "shuffles": 0}
OF_AXES = [name for name in MEASURES if name != "informativeness"]


def run(codes, factors, seed=0, names=NAMES, threads=1, **settings):
    dimensions, frame = (
        [f"z{i}" for i in range(codes.shape[1])],
        pd.DataFrame(factors).add_prefix("f"),
    )
    return measure(codes, dimensions, frame, MeasureSettings(**settings), seed, names, threads)


@pytest.fixture(scope="module")
def planted():
    codes = np.random.default_rng(0).normal(size=(1500, 6))
    return codes, codes[:, :4] > [0, 0.5, 1, -0.7]


def test_aligned_codes_stand_far_above_both_nulls(planted):
    result = run(*planted, rotations=5, shuffles=3)
    values = result.values
    assert [*values, *result.missing] == list(NAMES)
    assert result.verdicts == dict.fromkeys(MEASURES, "above")
    assert np.mean(result.draws["mig"]["rotated"]) == values["mig_rotated"]
    for name in OF_AXES:
        assert values[name] > (0.8 if name == "mig" else 0.9)
        assert values[f"{name}_excess"] > max(0.3, 5 * values[f"{name}_rotated_sd"])
        assert values[f"{name}_excess"] == values[name] - values[f"{name}_rotated"]
    assert values["disentanglement_shuffled"] < 0.05
    assert values["informativeness_shuffled"] == pytest.approx(0.5, abs=0.03)


def test_rotated_codes_lose_their_excess_and_keep_their_information(planted):
    codes, factors = planted
    values = run(
        codes @ ortho_group.rvs(6, random_state=0), factors, rotations=10, shuffles=0
    ).values
    for name in OF_AXES:
        assert abs(values[f"{name}_excess"]) < 2 * values[f"{name}_rotated_sd"]
    assert values["informativeness"] > 0.97


def test_noise_is_neither_informative_nor_disentangled(planted):
    result = run(np.random.default_rng(1).normal(size=(1500, 6)), planted[1], **NO_NULLS)
    assert result.values["informativeness"] == pytest.approx(0.5, abs=0.03)
    assert result.values["disentanglement"] < 0.05
    assert result.notes == ["Predicted no better than chance: f0, f1, f2, f3."]


def test_order_and_scale_of_dimensions_do_not_matter(tangled):
    codes, factors = tangled
    altered = codes[:, [3, 0, 4, 2, 1]] * [1e-200, 1e200, 3, 0.1, 1] + [0, 0, 50, -4, 1e6]
    expected = run(codes, factors, **NO_NULLS).values
    assert run(altered, factors, **NO_NULLS).values == pytest.approx(expected, abs=0.01)


def test_digits_depend_on_the_seed_alone(tangled):
    codes, factors = tangled[0][:300], tangled[1][:300]
    few = {"rotations": 2, "shuffles": 2}
    whole = run(codes, factors, **few).values
    assert run(codes[::-1], factors[::-1], threads=3, **few).values == whole
    some = ["lime_global_excess", "mig_shuffled_sd"]
    assert run(codes, factors, names=some, **few).values == {name: whole[name] for name in some}
    assert run(codes, factors, seed=1, names=some, **few).values[some[0]] != whole[some[0]]


def test_mig_alone_fits_no_probe(tangled):
    result = run(*tangled, names=["mig", "mig_excess"])
    assert not result.evaluation.probes
    assert list(result.to_dict()["matrices"]) == ["mutual_information"]


def test_a_rotation_keeps_the_information(tangled):
    codes = tangled[0]
    rotated = rotate(codes, np.random.default_rng(0))
    np.testing.assert_allclose(rotated @ np.linalg.lstsq(rotated, codes)[0], codes, atol=1e-4)
    assert np.abs(np.corrcoef(codes.T, rotated.T)[:5, 5:]).max(axis=0).mean() < 0.9


@pytest.mark.parametrize("probe", ["boosted_trees", "random_forest", "logistic_regression"])
def test_every_probe_finds_planted_factors_by_both_kinds_of_shap(planted, probe):
    codes, factors = planted[0][:300, :3], planted[1][:300, :2]
    usual = run(codes, factors, probe=probe, **NO_NULLS)
    other = run(codes, factors, probe=probe, shap="interventional", lime_samples=200, **NO_NULLS)
    for result in (usual, other):
        assert result.values["informativeness"] > 0.97
        for matrix in result.evaluation.matrices.values():
            assert list(matrix.argmax(axis=0)) == [0, 1]
    assert other.values["shap_global"] == pytest.approx(usual.values["shap_global"], abs=0.05)


@pytest.mark.parametrize(
    ("alter", "defined", "reason"),
    [
        (lambda z, f: (z, f[:, :0]), [], "no factors"),
        (lambda z, f: (z, f[:, :1]), ["completeness", "informativeness", "mig"], "two factors"),
        (lambda z, f: (z[:, :1], f), ["informativeness"], "two dimensions"),
        (lambda z, f: (z[:49], f[:49]), [], "50 users"),
        (lambda z, f: (0 * z, f), [], "same code"),
        (lambda z, f: (np.float32(1 + 2e-8 * z), f), [], "same code"),
        (lambda z, f: (np.where(z > 2, np.nan, z), f), [], "NaN"),
        (lambda z, f: (z, f & False), [], "no factor is held"),
        (lambda z, f: (np.tile(z, 700), f), [], "limit is 4096"),
    ],
)
def test_undefined_values_are_missing_with_a_reason(planted, alter, defined, reason):
    result = run(*alter(planted[0][:120], planted[1][:120]), rotations=2, shuffles=2)
    assert [name for name in MEASURES if name in result.values] == defined
    assert sorted([*result.values, *result.missing]) == sorted(NAMES)
    assert all(reason in text for name, text in result.missing.items() if name != BASELINE)


def test_probes_without_a_split_give_no_score(planted):
    result = run(planted[0][:100], planted[1][:100], leaf_sizes=[90], **NO_NULLS)
    assert result.values.keys() == {"informativeness", "mig"}
    assert result.missing["lime_global"] == "too few probes depend on any dimension"


def test_one_draw_has_a_mean_and_no_spread(tangled):
    result = run(*tangled, names=["mig_rotated", "mig_rotated_sd"], rotations=1)
    assert list(result.values) == ["mig_rotated"]
    assert result.missing == {"mig_rotated_sd": "a spread needs two rotations"}


@pytest.mark.parametrize("count", [0, 3])
def test_stored_codes_are_measured_for_the_users_that_have_factors(tangled, tmp_path, count):
    codes, held = tangled[0], tangled[1][:, :count]
    users = pd.Index(np.arange(800).astype(str), name="user")
    pd.DataFrame(codes, users).add_prefix("z").reset_index().to_parquet(tmp_path / "codes.parquet")
    table = pa.table(pd.DataFrame(held, users).add_prefix("f").reset_index()[100:])
    factors = Factors(table, {"factors": [], "reason": None if count else "there are no tags"})
    settings = MeasureSettings(**NO_NULLS)
    found = measure_stored(tmp_path / "codes.parquet", factors, settings, 3, MEASURES)
    if count:
        assert found.to_dict() == run(codes[100:], held[100:], 3, MEASURES, **NO_NULLS).to_dict()
    else:
        assert found.missing == dict.fromkeys(MEASURES, "there are no tags")
