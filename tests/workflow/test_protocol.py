"""What the study's results may and may not depend on."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.workflow.studies import METRICS, Study

RUN = "runs/shop/multivae/1"


def finished(folder, change_test=False):
    study = Study(folder).with_data()
    ratings = pd.read_csv(folder / "ratings.csv")
    random = np.random.default_rng(0)
    ratings["split"] = random.choice(["train", "train", "validation", "test"], len(ratings))
    if change_test:
        test = ratings.split == "test"
        ratings.loc[test, "item"] = random.permutation(ratings.item[test])
        ratings = pd.concat([ratings[~test], ratings[test][::2]]).drop_duplicates(["user", "item"])
    ratings.to_csv(folder / "ratings.csv", index=False)
    study.config["datasets"]["shop"]["split"] = "given"
    study.config["models"] = {"multivae": {"hidden_layers": 1, "batch_size": 32}}
    study.config["tuning"] = {"trials": 5, "max_epochs": 15}
    study.run(METRICS)
    return study.results


def learnt(results):
    tuning = json.loads((results / RUN / "tuning.json").read_text())
    for trial in tuning["trials"]:
        del trial["seconds"]
    with np.load(results / RUN / "model.npz") as model:
        weights = {name: array.tobytes() for name, array in model.items()}
    files = [f"{RUN}/codes.parquet", f"{RUN}/measures.json", "data/shop/1/factors.parquet"]
    return tuning, weights, [(results / file).read_bytes() for file in files]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return finished(tmp_path_factory.mktemp("original"))


def test_the_test_set_changes_no_tuning_result_model_code_or_factor(original, tmp_path):
    altered = finished(tmp_path, change_test=True)
    assert learnt(altered) == learnt(original)
    before, after = (pd.read_csv(results / "metrics.csv") for results in (original, altered))
    assert before.value.notna().all()
    assert dict(zip(before.metric, before.value == after.value, strict=True)) == {
        "ndcg@10": False,
        "disentanglement": True,
    }


def test_the_same_seed_gives_the_same_metrics(original, tmp_path):
    again = finished(tmp_path)
    assert (again / "metrics.csv").read_bytes() == (original / "metrics.csv").read_bytes()


def test_the_table_of_best_settings_gives_the_same_metrics_without_tuning(original, tmp_path):
    study = Study(tmp_path)
    folder = original.parent.parent
    files = {"interactions": str(folder / "ratings.csv"), "tags": str(folder / "tags.csv")}
    study.config["datasets"]["shop"] |= files | {"split": "given"}
    study.config["models"] = {"multivae": {}}
    study.config["tuning"] = {"table": str(original / "hyperparameters.csv")}
    assert not [job for job in study.jobs(METRICS) if job.startswith("tune")]
    assert (study.results / "metrics.csv").read_bytes() == (original / "metrics.csv").read_bytes()
