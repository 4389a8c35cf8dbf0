import json
import math
from contextlib import suppress
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.utils import extmath

from recprism.effectiveness import metrics
from recprism.errors import InputError
from recprism.interactions.matrices import Task
from recprism.models import decomposition
from recprism.models.base import as_array, model_class
from recprism.models.multivae import MultiVAE, MultiVAESettings
from recprism.models.space import Choice, Range
from recprism.models.table import MODELS
from recprism.study.model_entries import ModelEntry, make_recipe
from recprism.tuning import search as search_module
from recprism.tuning.checkpoints import Checkpoint
from recprism.tuning.final_fit import fit_with_checkpoints
from recprism.tuning.journal import write_journal
from recprism.tuning.journal_names import find_journal
from recprism.tuning.proposals import is_random, propose
from recprism.tuning.search import Search
from recprism.tuning.settings import TuningSettings
from tests.models.examples import clustered

TRAIN, VALIDATION = clustered()
TASK = Task(TRAIN, VALIDATION)
SMALL_VAE = {"hidden_layers": 0, "batch_size": 32, "learning_rate": {"low": 0.001, "high": 0.05}}


def search_for(name, given=None, **tuning):
    recipe = make_recipe(name, ModelEntry(**given or {}), "", {})
    settings = TuningSettings(**{"max_epochs": 20, "metric": "ndcg@10"} | tuning)
    return Search(recipe.model, recipe.fixed, recipe.space, settings, seed=3, precision="float32")


def timeless(trials):
    return [replace(trial, seconds=0) for trial in trials]


def minimise(space, loss, budget, seed):
    trials = []
    while len(trials) < budget and (trial := propose(space, trials, seed)):
        trial.score = -loss(**trial.settings)
        trials.append(trial)
    return trials


@pytest.mark.parametrize(("budget", "random"), [(4, 3), (10, 5), (15, 7), (50, 18), (500, 20)])
def test_random_trials_scale_with_the_budget(budget, random):
    assert sum(map(is_random, range(budget))) == random


def test_tpe_takes_over_and_lands_nearer_than_chance():
    distances = {"random": [], "tpe": []}
    for seed in range(8):
        space = {"x": Range(1e-4, 1e4, log=True)}
        for trial in minimise(space, lambda x: abs(math.log(x / 100)), 20, seed)[5:]:
            distances[trial.proposed_by].append(-trial.score)
    assert len(distances["tpe"]) == 2 * len(distances["random"])
    assert np.median(distances["tpe"]) < 0.6 * np.median(distances["random"])


def test_a_finite_space_is_tried_once_and_whole():
    space = {"rank": Range(2, 6, step=1), "kind": Choice(("a", "b"))}
    tried = [
        (t.settings["rank"], t.settings["kind"]) for t in minimise(space, lambda **_: 1, 50, 0)
    ]
    assert sorted(tried) == [(rank, kind) for rank in range(2, 7) for kind in "ab"]


def test_proposals_stay_on_their_steps():
    space = {"keep": Range(0.05, 1, step=0.05), "rate": Range(0.001, 1, log=True)}
    for trial in minimise(space, lambda keep, rate: -keep, 25, 0):
        assert trial.settings["keep"] in [step / 20 for step in range(1, 21)]
        assert 0.001 <= trial.settings["rate"] <= 1


def test_the_first_trial_comes_as_near_to_the_usual_settings_as_the_space_allows():
    space = {
        "rank": Range(2, 20, step=1),
        "l2": Range(1e-4, 1, log=True),
        "batch": Choice((128, 512, 1024)),
        "kind": Choice(("a", "b")),
        "other": Range(5, 6),
    }
    usual = {"rank": 200, "l2": 0, "batch": 500, "kind": "b", "fixed": 1}
    first = propose(space, [], 0, usual)
    assert 5 <= first.settings["other"] <= 6
    assert first.settings | {"other": 5} == {
        "rank": 20,
        "l2": 1e-4,
        "batch": 512,
        "kind": "b",
        "other": 5,
    }
    assert propose(space, [first], 0, usual) == propose(space, [first], 0)


@pytest.mark.parametrize(
    ("prune", "proposers"), [(True, ["usual", "local"]), (False, ["random", "random"])]
)
def test_only_a_pruned_search_begins_with_the_usual_settings_and_moves_on(prune, proposers):
    trials = search_for("multivae", SMALL_VAE, trials=2, prune=prune).run(TASK)
    assert [trial.proposed_by for trial in trials] == proposers


@pytest.mark.parametrize(
    ("prune", "given", "used"), [(True, None, True), (True, False, False), (False, None, None)]
)
def test_only_the_default_search_averages_weights_unasked(prune, given, used):
    search = search_for("multivae", SMALL_VAE | {"average_weights": given}, trials=1, prune=prune)
    trials = search.run(TASK)
    assert search.outcome(trials)["settings"]["average_weights"] is used
    assert search.model_for(trials[0]).settings.average_weights is used


def test_a_none_that_the_user_chose_is_kept():
    class Clipped(MultiVAE):
        class Settings(MultiVAESettings):
            clip: float | None = 5.0

    assert Search(Clipped, {"clip": None}, {}, TuningSettings(), 0).constants == {"clip": None}


def test_four_models_are_averaged_unasked():
    averaged = {name for name in MODELS if search_for(name).constants.get("average_weights")}
    assert averaged == {"multidae", "multivae", "betavae", "macridvae"}


@pytest.mark.parametrize("name", MODELS)
def test_usual_settings_are_settings(name):
    model = model_class(MODELS[name])
    assert model.usual.keys() <= model.Settings.model_fields.keys()


def test_a_continued_search_equals_an_uninterrupted_one(tmp_path, monkeypatch):
    whole = search_for("multivae", SMALL_VAE, trials=7).run(TASK)
    journal = tmp_path / "journal.json"
    search_for("multivae", SMALL_VAE, trials=4).run(TASK, journal)
    run_trial, calls = search_module.run_trial, []
    monkeypatch.setattr(
        search_module, "run_trial", lambda *a, **k: calls.append(run_trial(*a, **k))
    )
    continued = search_for("multivae", SMALL_VAE, trials=7).run(TASK, journal)
    assert timeless(continued) == timeless(whole)
    shorter = search_for("multivae", SMALL_VAE, trials=2).run(TASK, journal)
    assert timeless(shorter) == timeless(whole[:2])
    assert len(calls) == 3
    assert len(json.loads(journal.read_text())["trials"]) == 7


class InterruptionError(Exception):
    pass


def interrupting(path, saves):
    """A checkpoint that is saved after every epoch, and ends the training at its nth save."""
    counter = count(1)

    def after_saving():
        if next(counter) == saves:
            raise InterruptionError

    return Checkpoint(path, 0, after_saving)


def test_a_search_interrupted_within_its_trials_equals_an_undisturbed_one(tmp_path):
    search, submissions, trials = search_for("multivae", SMALL_VAE, trials=3), 0, None
    while trials is None:
        submissions += 1
        assert submissions < 20
        with suppress(InterruptionError):
            checkpoint = interrupting(tmp_path / "trial.npz", saves=7)
            trials = search.run(TASK, tmp_path / "journal.json", checkpoint=checkpoint)
    assert submissions > 3
    assert timeless(trials) == timeless(search.run(TASK))
    assert not (tmp_path / "trial.npz").exists()


def test_an_interrupted_fit_continues_only_for_the_same_job(tmp_path):
    def fit(key, saves):
        model = model_class(MODELS["multivae"])({"hidden_layers": 0, "epochs": 9}, seed=3)
        split = SimpleNamespace(test_task=TASK, users=[], items=[])
        checkpoint = interrupting(tmp_path / "fit.npz", saves)
        return fit_with_checkpoints(model, split, checkpoint, key).model.weights

    whole = fit("first", saves=None)
    with pytest.raises(InterruptionError):
        fit("second", saves=6)
    continued = fit("second", saves=4)
    assert all(np.array_equal(as_array(whole[name]), as_array(continued[name])) for name in whole)


def test_a_resumed_search_keeps_its_precision_and_tells_of_another_device(tmp_path, caplog):
    journal = tmp_path / "journal.json"
    search = replace(search_for("multivae", SMALL_VAE, trials=1, max_epochs=1), precision="auto")
    [first] = search.run(TASK)
    other = {"float32": "bfloat16", "bfloat16": "float32"}[first.precision]
    write_journal(journal, [replace(first, device="another", precision=other)])
    longer = replace(search, tuning=search.tuning.model_copy(update={"trials": 2}))
    second = longer.run(TASK, journal)[1]
    assert (second.device, second.precision) == (first.device, other)
    assert f"ran on another so far and continues on {first.device}" in caplog.text


def test_the_best_settings_hold_the_rank_that_the_data_allowed():
    search, seen = search_for("puresvd", {"latent_dim": [5000]}), []
    trials = search.run(TASK, after_trial=lambda trials: seen.append(len(trials)))
    assert search.outcome(trials)["settings"]["latent_dim"] <= min(TRAIN.shape)
    assert seen == [1]


def test_a_journal_is_named_by_search_data_seed_code_and_metric(tmp_path, monkeypatch):
    def name(search, task=TASK, code="a"):
        return find_journal(tmp_path, search, task, code, tmp_path / "none")

    search = search_for("puresvd")
    first = name(search)
    assert name(search_for("puresvd", trials=7)) == first
    others = [
        name(replace(search, seed=4)),
        name(search_for("puresvd", {"latent_dim": [2, 3]})),
        name(search_for("puresvd", metric="mrr@10")),
        name(search, Task(TRAIN, TRAIN)),
        name(search, code="b"),
    ]
    monkeypatch.setattr(metrics, "_capped", lambda hits, relevant: relevant + 1)
    assert len({first, *others, name(search)}) == 7


def test_an_altered_journal_is_refused(tmp_path):
    journal = tmp_path / "journal.json"
    search_for("puresvd", trials=2).run(TASK, journal)
    journal.write_text(journal.read_text().replace('"score": 0.', '"score": 9.'))
    with pytest.raises(InputError, match="damaged"):
        search_for("puresvd", trials=2).run(TASK, journal)


def test_a_trial_ends_at_the_third_check_without_gain():
    given = SMALL_VAE | {"learning_rate": 0.05, "latent_dim": 4, "l2": 0.001, "beta": 0.1}
    search = search_for("multivae", given, max_epochs=500, prune=False)
    [trial] = search.run(TASK)
    epochs, scores = zip(*trial.curve, strict=True)
    assert list(epochs) == list(range(5, trial.epochs + 20, 5))
    assert trial.score == max(scores)
    assert search.outcome([trial])["settings"]["epochs"] == trial.epochs


def test_fixed_epochs_are_binding():
    search = search_for("multivae", SMALL_VAE | {"epochs": 33}, trials=3, prune=False)
    trials = search.run(TASK)
    assert all(trial.curve[-1] == [33, trial.score] for trial in trials)
    assert search.outcome(trials)["settings"]["epochs"] == 33


def test_a_diverged_trial_fails_alone():
    given = SMALL_VAE | {"learning_rate": [1e6, 0.01], "latent_dim": 4, "l2": 0, "beta": 0.1}
    search = search_for("multivae", given)
    trials = search.run(TASK)
    statuses = {trial.settings["learning_rate"]: trial.status for trial in trials}
    assert statuses == {1e6: "diverged", 0.01: "finished"}
    assert search.outcome(trials)["settings"]["learning_rate"] == 0.01
    with pytest.raises(InputError, match="diverged"):
        search.outcome([trial for trial in trials if trial.score is None])


def test_one_svd_serves_every_rank(monkeypatch):
    decompose, calls = extmath.randomized_svd, []
    monkeypatch.setattr(decomposition, "_recent", {})
    monkeypatch.setattr(
        extmath, "randomized_svd", lambda *a, **k: calls.append(a[1]) or decompose(*a, **k)
    )
    assert len(search_for("puresvd").run(TASK)) == 19
    assert calls == [20]


def test_tuning_without_a_validation_set_is_refused():
    with pytest.raises(InputError, match="needs validation"):
        search_for("puresvd").run(Task(TRAIN, VALIDATION[:, :0]))


def test_pruning_saves_epochs_and_can_be_turned_off():
    given = SMALL_VAE | {"learning_rate": [0.03, 0.02, 0.01, 1e-4, 2e-4, 3e-4]}
    given |= {"latent_dim": 4, "l2": 0.001, "beta": 0.1, "epochs": 40, "average_weights": False}
    pruned, whole = (
        search_for("multivae", given, prune=prune).run(TASK) for prune in (True, False)
    )
    assert {trial.status for trial in whole} == {"finished"}
    assert sum(len(trial.curve) for trial in pruned) < sum(len(trial.curve) for trial in whole)
    assert max(trial.score for trial in pruned) == max(trial.score for trial in whole)
