"""A lens in a study reuses its model's fit, and gets every measure."""

import pandas as pd

import recprism
from tests.workflow.studies import METRICS, Study

NULLS = {"rotations": 2, "shuffles": 2}
SPARSE = {"kind": "sae", "dimensions": 6, "active": 2, "steps": 50}


def test_lenses_reuse_the_fit_and_give_the_digits_of_python(tmp_path):
    workflow = Study(tmp_path).with_data()
    workflow.config["models"] = {
        "puresvd": {"latent_dim": 3},
        "clear": {"of": "puresvd", "lens": "tags", "title": "Clear"},
        "sparse": {"of": "puresvd", "lens": SPARSE},
    }
    workflow.config |= {"metrics": ["ndcg@10", "mig", "mig_p", "steering"], "measures": NULLS}
    assert [job for job in workflow.jobs(METRICS) if job.startswith("fit")] == [
        "fit shop puresvd 1"
    ]
    study = recprism.open_study(workflow.results)
    values = study.metrics.pivot(index="model", columns="metric", values="value")
    assert values["ndcg@10"].nunique() == 1
    assert "Clear (supervised)" in (workflow.results / "summary.txt").read_text()
    assert list(study.hyperparameters.model) == ["puresvd"]

    data = recprism.Dataset(
        tmp_path / "ratings.csv", tmp_path / "tags.csv", factors={"clusters": 3}
    )
    split = data.split(seed=1)
    model = recprism.fit("puresvd", split, latent_dim=3)
    for name, clear in {
        "clear": model.with_lens("tags"),
        "sparse": model.with_lens(**SPARSE),
    }.items():
        audit = recprism.audit(clear.user_codes(), split.factors(), seed=1, **NULLS)
        found = [audit.mig, audit.mig_p, clear.steering(split).steering]
        assert found == values.loc[name, ["mig", "mig_p", "steering"]].tolist()
        assert list(study.dimensions.query("model == @name").name) == list(clear.describe().name)
        loaded = study.model("shop", name, 1)
        pd.testing.assert_frame_equal(*(m.recommend(steer={"z1": 2}) for m in (loaded, clear)))

    workflow.config["models"]["sparse"]["lens"] = "ica"
    rules = ["lens", "effectiveness", "measures", "steering", "dimensions"]
    assert workflow.plan(METRICS) == {f"{rule} shop sparse 1" for rule in rules} | {"summarise"}
