"""Python and the workflow are one pipeline."""

import pytest

import recprism
from recprism.dimensions.names import STEERING_NAMES
from tests.workflow.studies import METRICS, Study

VAE = {"hidden_layers": 0, "batch_size": 32}
NULLS = {"rotations": 2, "shuffles": 2}


def test_the_same_seed_gives_the_same_digits_from_tuning_to_verdicts(tmp_path):
    workflow = Study(tmp_path).with_data()
    workflow.config |= {"models": {"multivae": VAE}, "measures": NULLS, "seeds": [7]}
    workflow.config["tuning"] = {"trials": 3, "max_epochs": 10}
    del workflow.config["metrics"]
    workflow.run(METRICS)
    study = recprism.open_study(workflow.results)

    data = recprism.Dataset(
        tmp_path / "ratings.csv", tmp_path / "tags.csv", factors={"clusters": 3}
    )
    split = data.split("random", seed=7)
    search = recprism.tune("multivae", split, seed=7, trials=3, max_epochs=10, **VAE)
    audit = recprism.audit(search.model.user_codes(), split.factors(), seed=7, **NULLS)

    expected = study.metrics.set_index("metric").value.to_dict()
    ranking = search.model.evaluate(split, [name for name in expected if "@" in name])
    steered = search.model.steering(split)
    steering = {name: getattr(steered, name) for name in STEERING_NAMES}
    assert ranking | audit.values | steering == expected
    assert search.trials.score.tolist() == study.trials.score.tolist()
    assert audit.verdicts == study.verdicts.set_index("measure").verdict.to_dict()
    assert study.user_factors("shop", 7).equals(split.factors())
    assert study.model("shop", "multivae", 7).recommend().equals(search.model.recommend())
    with pytest.raises(recprism.InputError, match="no seed 41"):
        study.model("shop", "multivae", 41)
