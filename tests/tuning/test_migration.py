"""The journals that earlier releases stored are kept exactly where their trials still hold."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from recprism.interactions.matrices import SplitMatrices
from recprism.models.space import Range
from recprism.study.config import load_study
from recprism.tuning.journal import read_journal
from recprism.tuning.journal_names import find_journal
from recprism.tuning.migration import adopt_earlier_journal
from recprism.tuning.search import Search

STORED = Path(__file__).parents[1] / "formats/study-0.2.0"
RESULTS = STORED / "results/old"
TASK = SplitMatrices.read(RESULTS / "data/shop/1/split.parquet").validation_task
PLAIN = {"average_weights": False}


@pytest.fixture
def adopted(tmp_path, monkeypatch):
    monkeypatch.chdir(STORED)
    study = load_study(Path("old.yaml"))

    def adopt(model, task=TASK, fixed=None, tuning=None, **changes):
        recipe = study.recipes["shop", model, 1]
        settings = study.tuning.model_copy(update=tuning)
        fixed = recipe.fixed | (fixed or {})
        search = Search(recipe.model, fixed, recipe.space, settings, 1, "cpu", "float32")
        journal, earlier = tmp_path / "journal.json", RESULTS / f"runs/shop/{model}/1/journals"
        adopt_earlier_journal(list(earlier.iterdir()), journal, replace(search, **changes), task)
        return read_journal(journal)

    return adopt


@pytest.mark.parametrize(
    ("model", "fixed"),
    [("puresvd", {}), ("multidae", PLAIN), ("multivae", PLAIN | {"anneal_steps": 200_000})],
)
def test_trials_that_hold_are_kept(adopted, model, fixed):
    [stored] = (RESULTS / f"runs/shop/{model}/1/journals").iterdir()
    scores = [trial.score for trial in adopted(model, fixed=fixed)]
    assert scores == [trial.score for trial in read_journal(stored)]
    assert len(scores) == 4


def test_release_0_3_0s_trials_are_kept_once_and_not_over_a_later_edit(tmp_path, monkeypatch):
    monkeypatch.chdir(STORED)
    study, journals = load_study(Path("old.yaml")), tmp_path / "journals"
    recipe = study.recipes["shop", "multidae", 1]
    exhaustive = study.tuning.model_copy(update={"prune": False})
    search = Search(recipe.model, recipe.fixed, recipe.space, exhaustive, 1, "cpu", "float32")
    shutil.copytree(STORED.with_name("journals-0.3.0"), journals)
    [stored] = journals.glob("*/*.json")
    kept = read_journal(find_journal(journals, search, TASK, "today's code", tmp_path))
    assert kept == read_journal(stored) and len(kept) == 4
    assert not find_journal(journals, search, TASK, "edited code", tmp_path).exists()


@pytest.mark.parametrize(
    ("model", "changes", "reason"),
    [
        ("multidae", {}, "no longer gives the scores"),
        ("multivae", {"fixed": PLAIN}, "no longer gives the scores"),
        ("multidae", {"fixed": PLAIN | {"l2": 0.1}}, "no longer gives the scores"),
        ("puresvd", {"task": replace(TASK, targets=TASK.targets[::-1])}, "no longer gives"),
        ("puresvd", {"space": {"latent_dim": Range(2, 30, step=1)}}, "other search ranges"),
        ("multidae", {"tuning": {"max_epochs": 200}}, "other `tuning` settings"),
    ],
)
def test_other_trials_are_refused_with_the_reason(adopted, caplog, model, changes, reason):
    assert adopted(model, **changes) == []
    assert reason in caplog.text
