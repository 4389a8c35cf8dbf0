"""Files that a release stored must open in every later one. Never regenerate these."""

import json
from pathlib import Path

import numpy as np
import pytest

from recprism.errors import InputError
from recprism.models.base import as_array
from recprism.models.storage import TrainedModel
from recprism.tuning.journal import read_journal

FOLDER = Path(__file__).with_name("version-1")
SCORES = json.loads((FOLDER / "scores.json").read_text())


@pytest.mark.parametrize("name", SCORES)
def test_a_stored_model_gives_the_scores_that_it_gave(name):
    trained = TrainedModel.read(FOLDER / f"{name}.npz")
    scores = trained.model.decode(trained.model.encode(trained.history[[0]], np.array([0])))
    np.testing.assert_allclose(as_array(scores)[0, :3], SCORES[name], rtol=1e-4, atol=1e-4)


def test_a_stored_journal_opens():
    [trial] = read_journal(FOLDER / "journal.json")
    assert (trial.settings, trial.score, trial.curve) == ({"l2": 0.01}, 0.25, [[5, 0.25]])


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / "journal.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="Upgrade"):
        read_journal(tmp_path / "journal.json")
