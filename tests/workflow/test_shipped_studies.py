"""The papers' studies from download to last figure, on generated files in the official formats."""

import pandas as pd
import pytest
import yaml

from recprism.bundle import BUNDLE
from tests.data.raw_formats import serving, write_mirror
from tests.workflow.studies import Study


def with_small_budget(settings):
    return settings | {"epochs": 2} if "epochs" in settings else settings


@pytest.mark.slow
@pytest.mark.parametrize(("name", "datasets", "models"), [("paper", 4, 6), ("ama", 3, 16)])
def test_it_runs_to_its_last_figure(name, datasets, models, tmp_path):
    config = yaml.safe_load((BUNDLE / f"config/{name}.yaml").read_text())
    config["seeds"] = config["seeds"][:1]
    config["tuning"] |= {"trials": 1, "max_epochs": 2}
    config["models"] = {key: with_small_budget(entry) for key, entry in config["models"].items()}
    config["measures"] = config.get("measures", {}) | {"rotations": 1, "shuffles": 0}
    write_mirror(tmp_path / "mirror")
    with serving(tmp_path / "mirror") as server:
        for dataset in config["datasets"].values():
            dataset |= {"mirror": server.url, "checksums": False}
        study = Study(tmp_path, config, name)
        study.run()

    metrics = pd.read_csv(study.results / "metrics.csv")
    ranking = metrics[metrics.metric.str.contains("@")]
    assert ranking.value.between(0, 1).all()
    assert (ranking.dataset.nunique(), ranking.model.nunique()) == (datasets, models)
    if name == "paper":
        measured = metrics.query("metric == 'disentanglement' and model == 'puresvd'")
        assert measured.value.notna().sum() == datasets
    assert list((study.results / "figures").glob("*.pdf"))
    assert (study.results / "report.html").exists()
