"""Files that a release stored must open in every later one. Never regenerate these."""

import json
from pathlib import Path

import numpy as np
import pytest

import recprism
from recprism.errors import InputError
from recprism.models.base import as_array
from recprism.models.inference import encoded_chunks
from recprism.models.storage import TrainedModel
from recprism.tuning.journal import read_journal

FOLDER = Path(__file__).parent
SCORES = {
    f"{path.parent.name}/{name}.npz": scores
    for path in sorted(FOLDER.glob("version-*/scores.json"))
    for name, scores in json.loads(path.read_text()).items()
}


@pytest.mark.parametrize("file", SCORES)
def test_a_stored_model_gives_the_scores_that_it_gave(file):
    trained, expected = TrainedModel.read(FOLDER / file), SCORES[file]
    [(_, encoded)] = encoded_chunks(trained.model, trained.history[[0]])
    scores = as_array(trained.model.decode(encoded))
    np.testing.assert_allclose(scores[0, : len(expected)], expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("kind", ["ica", "tags", "sae"])
def test_a_stored_lens_gives_the_codes_that_it_gave_and_keeps_its_labels(kind):
    folder = FOLDER / "version-2/lenses"
    model = recprism.load_model(folder / f"{kind}.npz")
    expected = json.loads((folder / "codes.json").read_text())[kind]
    np.testing.assert_allclose(model.user_codes().loc["7"], expected, atol=1e-4)
    assert model.titles["3"] == "Film 3"
    assert sorted(model.labels.tags.names) == ["folk", "jazz", "noir"]


def test_a_multivae_of_format_1_keeps_the_schedule_that_it_was_trained_with():
    model = TrainedModel.read(FOLDER / "version-1/multivae.npz").model
    assert model.settings.anneal_steps == 200_000


def test_a_stored_journal_opens():
    [trial] = read_journal(FOLDER / "version-1/journal.json")
    assert (trial.settings, trial.score, trial.curve) == ({"l2": 0.01}, 0.25, [[5, 0.25]])


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / "journal.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="Upgrade"):
        read_journal(tmp_path / "journal.json")
