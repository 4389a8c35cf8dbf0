"""The rule's false alarms and its power. `benchmarks/verdicts.py` is the long form."""

import numpy as np
import pytest
from scipy import stats

import recprism
from benchmarks import verdicts as simulation
from recprism.measures.verdicts import judge

INFORMATIVE = {"score": 0.9, "shuffled": [0.49, 0.5, 0.51]}
ROTATED = [0.30, 0.32, 0.28, 0.31, 0.29]


def judged(score, shuffled=(0.02, 0.03, 0.025), informativeness=INFORMATIVE, seeds=1):
    draws = {"score": score, "rotated": ROTATED, "shuffled": shuffled}
    return judge("mig", [{"mig": draws, "informativeness": informativeness}] * seeds)


def test_one_run_gets_students_test_of_one_value_against_the_rotations():
    angles = np.arcsin(np.sqrt([0.34, *ROTATED]))
    one_sided = stats.ttest_ind(angles[:1], angles[1:], alternative="greater").pvalue
    assert judged(0.34).p == pytest.approx(one_sided * 0.05 / 0.04)


def test_the_range_is_where_the_verdict_changes():
    found = judged(0.3)
    scores = [found.low - 1e-4, found.low + 1e-4, found.high - 1e-4, found.high + 1e-4]
    assert [judged(score).word for score in scores] == ["below", "within", "within", "above"]


def test_beating_the_rotations_is_not_enough():
    assert judged(0.7).word == "above"
    like_shuffles = judged(0.7, shuffled=[0.68, 0.69, 0.71])
    uninformative = judged(0.7, informativeness=INFORMATIVE | {"score": 0.51})
    assert like_shuffles.word == uninformative.word == "within"
    assert "does not beat shuffled" in like_shuffles.obstacle
    assert "no better than shuffled" in uninformative.obstacle


def test_the_detectable_excess_is_found_four_times_in_five():
    rng = np.random.default_rng(0)

    def run(excess):
        draws = {"score": rng.normal(0.3 + excess, 0.02), "rotated": rng.normal(0.3, 0.02, 8)}
        return judge("mig", [{"mig": draws | {"shuffled": [0, 0]}, "informativeness": INFORMATIVE}])

    detectable = np.mean([run(0).detectable for _ in range(300)])
    found = np.mean([run(detectable).word == "above" for _ in range(600)])
    assert found == pytest.approx(0.8, abs=0.06)


@pytest.mark.parametrize("shared", [0, 0.5, 1])
def test_seeds_raise_no_false_alarm_however_much_luck_they_share(shared):
    assert simulation.share_above(5, shared, excess=0, trials=600) < 0.07


def test_five_seeds_find_two_deviations():
    assert simulation.share_above(5, shared=0, excess=2, trials=400) > 0.7


@pytest.mark.parametrize("make_codes", simulation.CODES[:3])
def test_noise_and_arbitrary_axes_are_not_above(make_codes):
    above = [name for trial in range(2) for name in simulation.measures_above(make_codes, trial)]
    assert not set(above) & set(simulation.OF_AXES)


def test_noisy_aligned_codes_are_above():
    above = [
        name for t in range(2) for name in simulation.measures_above(simulation.noisy_aligned, t)
    ]
    assert sum(map(above.count, simulation.OF_AXES)) >= 8


def test_an_audit_of_sparse_noise_says_that_none_was_detected():
    rng = np.random.default_rng(0)
    result = recprism.audit(
        simulation.sparse_noise(None, rng), rng.random((400, 2)) < 0.3, shuffles=3, rotations=3
    )
    assert set(result.verdicts.values()) == {"within"}
    assert result.lime_global_p > 0.05
    assert "none detected, as the codes predict the factors no better" in " ".join(
        str(result).split()
    )
