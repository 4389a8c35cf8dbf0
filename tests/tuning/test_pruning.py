from recprism.tuning.pruning import is_hopeless
from recprism.tuning.trial import Trial


def trial(*scores, cost=1):
    curve = [[5 * check, score] for check, score in enumerate(scores, start=1)]
    return Trial({}, "random", score=max(scores), curve=curve, epoch_cost=cost)


EARLIER = [trial(0.2, 0.3, 0.35, 0.4), trial(0.2, 0.28, 0.33, 0.38), trial(0.1, 0.1)]


def test_a_flat_laggard_is_stopped():
    assert is_hopeless(trial(0.2, 0.21), EARLIER)


def test_a_laggard_that_rises_fast_goes_on():
    assert not is_hopeless(trial(0.05, 0.25), EARLIER)


def test_a_trial_that_keeps_up_with_the_best_goes_on():
    assert not is_hopeless(trial(0.3, 0.31), EARLIER)


def test_quick_starters_that_ended_lower_set_no_pace():
    assert not is_hopeless(trial(0.3, 0.31), [*EARLIER, *[trial(0.37, 0.38)] * 5])


def test_a_costly_trial_meets_what_others_reached_for_its_cost():
    assert is_hopeless(trial(0.3, 0.31, cost=2), EARLIER)


def test_nothing_is_stopped_without_evidence():
    diverged = Trial({}, "random", status="diverged")
    assert not is_hopeless(trial(0.01), EARLIER)
    assert not is_hopeless(trial(0.01, 0.01), [diverged])
