"""Factors that are classes or quantities."""

import numpy as np
import pandas as pd
import pytest

import recprism

NO_NULLS = {"rotations": 0, "shuffles": 0}


@pytest.fixture(scope="module")
def people():
    """Perfect codes: a dimension for each of gender, age and occupation."""
    rng = np.random.default_rng(0)
    gender, occupation = rng.integers(2, size=600), rng.integers(8, size=600)
    age = rng.lognormal(3.5, 0.3, 600)
    codes = pd.DataFrame({"g": gender, "a": age, "o": occupation}) + rng.normal(0, 0.01, (600, 3))
    factors = {"gender": np.array(["F", "M"])[gender], "age": age, "occupation": occupation}
    return codes, pd.DataFrame(factors)


@pytest.mark.parametrize("probe", ["boosted_trees", "random_forest", "logistic_regression"])
def test_perfect_codes_for_gender_age_and_occupation_score_near_one(people, probe):
    result = recprism.audit(*people, categorical=["occupation"], probe=probe, **NO_NULLS)
    for matrix in result.matrices.values():
        assert matrix.idxmax().to_dict() == {"gender": "g", "age": "a", "occupation": "o"}
    assert "Taken as classes: gender, occupation." in result.notes
    assert "Taken as quantities: age." in result.notes
    if probe == "boosted_trees":
        assert min(result.disentanglement, result.completeness, result.informativeness) > 0.97
        assert result.mig > 0.8


def test_the_unit_of_a_quantity_does_not_matter(people):
    codes, factors = people
    logged = factors.assign(age=np.log(factors.age))
    first, second = (recprism.audit(codes, each, **NO_NULLS).values for each in (factors, logged))
    assert first == second


def test_a_class_and_a_quantity_are_explained(people):
    result = recprism.audit(*people, categorical=["occupation"], **NO_NULLS)
    assert result.explain(0, "age").table.index[0] == "a"
    assert result.explain(0, f"occupation={people[1].occupation[0]}").held is True


def test_a_mistyped_class_column_gets_a_suggestion(people):
    with pytest.raises(recprism.InputError, match="Did you mean 'occupation'"):
        recprism.audit(*people, categorical=["ocupation"])


def test_rows_paired_by_position_at_chance_may_be_in_another_order(people):
    codes, factors = people
    named = factors.set_axis(pd.Index([f"u{row}" for row in range(600)], name="user"))
    assert "another order" not in str(recprism.audit(codes.to_numpy(), named, **NO_NULLS))
    mixed = recprism.audit(codes.to_numpy()[::-1], named, **NO_NULLS)
    assert str(mixed).startswith("The rows may be in another order")
