import pytest

from recprism.tuning.origin import origin_of
from recprism.tuning.pruning import is_hopeless
from recprism.tuning.settings import TuningSettings
from recprism.tuning.trial import StoppingRule, Trial


def trial(*scores, cost=1, by="random", **settings):
    curve = [[5 * check, score] for check, score in enumerate(scores, start=1)]
    return Trial(settings, by, score=max(scores), curve=curve, epoch_cost=cost)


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


def test_a_neighbour_may_lag_by_what_its_origin_went_on_to_gain():
    assert not is_hopeless(trial(0.15, 0.21, by="local"), EARLIER)
    assert is_hopeless(trial(0.15, 0.19, by="local"), EARLIER)
    assert not is_hopeless(trial(0.15, 0.21, 0.31, 0.397, by="local"), EARLIER)
    assert is_hopeless(trial(0.15, 0.21, 0.31, 0.395, by="local"), EARLIER)


def test_a_neighbour_at_a_slower_pace_meets_an_earlier_epoch_of_its_origin():
    def is_stopped(checks, **changes):
        usual = {"learning_rate": 0.01, "batch_size": 100}
        origin = trial(0.2, 0.3, 0.35, 0.4, **usual)
        return is_hopeless(trial(*[0.19] * checks, by="local", **usual | changes), [origin])

    assert is_stopped(2, learning_rate=0.04)
    assert not is_stopped(7, learning_rate=0.0025)
    assert not is_stopped(7, batch_size=400)
    assert is_stopped(8, batch_size=400)


@pytest.mark.parametrize(("prune", "last"), [(True, 20), (False, 500)])
def test_only_the_default_search_ends_a_trial_that_creeps(prune, last):
    rule = StoppingRule(TuningSettings(prune=prune), True, lambda _: False)
    creeping = Trial({}, "usual")
    ended = next(e for e in range(5, 505, 5) if rule.ends(creeping, e, 500, 0.4 + e * 1e-5))
    assert (ended, creeping.epochs) == (last, last)


def test_the_origin_is_a_cheap_trial_only_if_it_is_nearly_the_best():
    best = trial(0.3, 0.4, cost=4)
    assert origin_of([best, close := trial(0.3, 0.399)]) is close
    assert origin_of([best, trial(0.3, 0.39)]) is best


def test_no_trial_ends_during_its_warm_up():
    def last_epoch(warm_up_epochs, hopeless):
        rule = StoppingRule(TuningSettings(), True, lambda _: hopeless, warm_up_epochs)
        falling = Trial({}, "usual")
        return next(e for e in range(5, 500, 5) if rule.ends(falling, e, 500, 1 / e))

    assert (last_epoch(0, False), last_epoch(40, False)) == (20, 55)
    assert (last_epoch(0, True), last_epoch(40, True)) == (5, 40)
