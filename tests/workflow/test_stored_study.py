"""A study that release 0.2.0 stored, continued by this one."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml

from recprism.files import read_json
from recprism.jobs.records import all_records, changes
from tests.workflow.studies import Study

STORED = Path(__file__).parents[1] / "formats/study-0.2.0"
RESULTS = STORED / "results/old"
REFUSING_TORCH = """
import sys
sys.addaudithook(lambda event, what: event == "import" and what[0] == "torch" and sys.exit("torch"))
"""


def test_its_records_open_and_vouch_for_its_files():
    records = all_records(RESULTS)
    assert len(records) == len(list((RESULTS / "logs").rglob("*.json"))) > 20
    assert not [name for each in records for name in changes(each, RESULTS, each["settings"])]


def trials(results, model):
    stored = read_json(results / f"runs/shop/{model}/1/tuning.json")["trials"]
    return [(trial["settings"], trial["score"], trial["seconds"]) for trial in stored]


@pytest.mark.long
def test_it_runs_on_with_the_trials_that_hold_and_says_why_it_repeats_others(tmp_path):
    shutil.copytree(STORED, tmp_path / "study")
    study = Study(tmp_path / "study", yaml.safe_load((STORED / "old.yaml").read_text()), "old")
    study.config["models"]["multidae"]["average_weights"] = False  # as that release trained
    console = study.run()
    for model in ("puresvd", "multidae"):
        assert f"tune shop {model} 1: Kept the 4 trials" in console
        assert trials(study.results, model) == trials(RESULTS, model)
    assert "tune shop multivae 1: The 4 trials of an earlier release are not used" in console
    assert trials(study.results, "multivae") != trials(RESULTS, "multivae")
    old, new = (
        pd.read_csv(results / "metrics.csv").query("metric == 'ndcg@10'").set_index("model").value
        for results in (RESULTS, study.results)
    )
    assert new.drop("multivae").tolist() == pytest.approx(old.drop("multivae").tolist())
    fitted = read_json(study.results / "runs/shop/multidae/1/model.json")
    assert fitted["precision"] == "float32"
    assert fitted["device"] in ("cpu", "cuda")

    # A job whose inputs come out unchanged never imports torch.
    (tmp_path / "sitecustomize.py").write_text(REFUSING_TORCH)
    study.import_first(tmp_path)
    (study.results / "data/shop/1/split.parquet").unlink()
    scores = "results/old/runs/shop/multidae/1/effectiveness.json"
    assert study.jobs(scores) == {"split shop 1"}
