"""The AMA paper's Table I, on the authors' own split of MovieLens 1M."""

import pandas as pd
import pytest
import yaml

from recprism.bundle import BUNDLE
from tests.workflow.studies import METRICS, Study

TABLE_I = {
    "toppop": [7.36, 12.25, 11.68, 10.99, 10.31, 10.85, 9.99, 9.34, 2.37, 4.34, 8.41],
    "puresvd": [9.20, 16.44, 12.12, 11.61, 10.98, 11.60, 10.79, 9.98, 3.83, 6.93, 12.30],
    "plrec": [9.91, 17.90, 13.10, 12.50, 11.81, 12.48, 11.70, 10.71, 4.24, 7.75, 13.58],
}


def test_the_models_without_training_give_the_published_rows(reference_folder, tmp_path):
    config = yaml.safe_load((BUNDLE / "config/ama.yaml").read_text())
    split = str(reference_folder / "data/ml-1m-ama-split.csv.gz")
    config["datasets"] = {"ml-1m": {"interactions": split, "split": "given"}}
    config["models"] = {name: config["models"][name] | {"per_dataset": {}} for name in TABLE_I}
    Study(tmp_path, config).run(METRICS)
    percent = 100 * pd.read_csv(tmp_path / METRICS).set_index(["model", "metric"]).value
    for name, row in TABLE_I.items():
        # The order of two equally popular films moves Top-Popular's last digit.
        tolerance = 0.006 if name == "toppop" else 0.15
        assert percent[name][config["metrics"]].tolist() == pytest.approx(row, abs=tolerance)
