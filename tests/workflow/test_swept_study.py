"""A sweep runs each value, and a value added later costs only its own runs."""

import pytest

import recprism
from tests.workflow.studies import METRICS, Study


@pytest.mark.long
def test_a_sweep_and_its_lens_run_to_their_curves(tmp_path):
    workflow = Study(tmp_path).with_data()
    workflow.config["models"] = {
        "puresvd": {"sweep": {"latent_dim": [2, 4]}},
        "clear": {"of": "puresvd", "lens": "ica"},
    }
    workflow.config["metrics"] = ["ndcg@10", "mig"]
    workflow.run()
    study = recprism.open_study(workflow.results)
    for name in ("puresvd", "clear"):
        for size in (2, 4):
            model = study.model("shop", f"{name}-latent_dim-{size}", 1)
            assert model.user_codes().shape[1] == size
    assert (workflow.results / "figures/sweep-puresvd.pdf").exists()
    assert "PureSVD + ICA, latent_dim = 4" in (workflow.results / "report.html").read_text("utf-8")

    workflow.config["models"]["puresvd"]["sweep"]["latent_dim"].append(3)
    planned = workflow.plan(METRICS) - {"summarise"}
    assert {job.split()[2] for job in planned} == {"puresvd-latent_dim-3", "clear-latent_dim-3"}
