import math

import pytest

from recprism.models.space import Choice, Range
from recprism.tuning.moves import propose_move
from recprism.tuning.proposals import propose

SPACE = {
    "rate": Range(1e-6, 1, log=True),
    "rank": Range(2, 20, step=1),
    "batch": Choice((512, 128, 256)),
    "kind": Choice(("a", "b", None)),
}
USUAL = {"rate": 1e-4, "rank": 20, "batch": 128, "kind": "a"}


def bowl(rate, rank, batch, kind):
    return abs(math.log10(rate / 0.03)) + abs(rank - 12) / 5 + (batch != 256) + (kind is not None)


def minimise(loss, budget, space=SPACE, cost=lambda _: 1, local=True):
    trials = []
    while len(trials) < budget:
        move = propose_move(space, trials, cost) if local else None
        if not (trial := move or propose(space, trials, 0, USUAL)):
            break
        trial.score = -loss(**trial.settings)
        trials.append(trial)
    return trials


def test_moves_find_the_bottom_of_a_bowl_sooner_than_tpe():
    local, tpe = (
        max(minimise(bowl, 25, local=local), key=lambda trial: trial.score)
        for local in (True, False)
    )
    assert local.settings == {
        "rate": pytest.approx(0.03, rel=0.1),
        "rank": pytest.approx(12, abs=1),
        "batch": 256,
        "kind": None,
    }
    assert local.score > tpe.score


def test_a_move_changes_one_setting_of_the_best_trial_and_stays_in_the_space():
    trials = minimise(bowl, 40)
    for number, trial in enumerate(trials):
        assert trial.settings not in [other.settings for other in trials[:number]]
        assert trial.settings["rank"] in range(2, 21) and 1e-6 <= trial.settings["rate"] <= 1
        if trial.proposed_by == "local":
            best = max(trials[:number], key=lambda other: other.score)
            assert len(trial.settings.items() - best.settings.items()) == 1


def test_the_cheapest_move_is_first_and_is_repeated_while_it_gains():
    space = SPACE | {"rank": Range(5, 23, step=1)}
    trials = minimise(bowl, 5, space, cost=lambda settings: settings["rank"])
    assert [trial.settings["rank"] for trial in trials] == [20, 17, 14, 11, 8]


def test_a_setting_that_starts_at_its_top_waits_for_the_others():
    trials = minimise(bowl, 5, cost=lambda settings: settings["rank"])
    assert {trial.settings["rank"] for trial in trials} == {20}


def test_a_setting_that_makes_no_difference_is_moved_one_way_only():
    space = {"idle": Range(1e-6, 1, log=True), "rate": SPACE["rate"]}
    trials = minimise(lambda idle, rate: -1 - rate, 3, space)
    assert trials[1].settings["idle"] != trials[0].settings["idle"] == trials[2].settings["idle"]


def test_a_flat_neighbourhood_is_left():
    space = {"rate": SPACE["rate"]}
    trials = minimise(lambda rate: rate < 0.01, 20, space)
    assert max(trial.score for trial in trials) == 0


def test_a_finite_space_is_tried_once_and_whole():
    space = {name: SPACE[name] for name in ("batch", "kind")}
    trials = minimise(lambda batch, kind: batch, 50, space)
    assert len({tuple(trial.settings.values()) for trial in trials}) == len(trials) == 9
