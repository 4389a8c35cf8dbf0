from pathlib import Path

import pytest
import yaml

from recprism.bundle import BUNDLE
from recprism.errors import InputError
from recprism.models.space import Choice, Range
from recprism.study.config import check_study, load_study

BASE = {"datasets": {"films": {"source": "demo"}}, "models": {"toppop": {}}, "seeds": [41]}


def study(text=""):
    return check_study(BASE | (yaml.safe_load(text) or {}), Path("my study.yaml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("models: {ease: {}, x: {of: ease, lens: ica}}", "models.x.of: EASE has no user codes."),
        ("models: {elsa: {lens: ica}}", "with both `of` and `lens`"),
        ("models: {elsa: {}, x: {of: els, lens: ica}}", "Did you mean 'elsa'?"),
        (
            "models: {elsa: {}, x: {of: elsa, lens: ica, epochs: 3}}",
            "models.x.epochs: a lens reuses",
        ),
        ("models: {elsa: {}, x: {of: elsa, lens: pca}}", "'ica', 'tags' or 'sae'"),
        ("seed: [1]", "seed: unknown key. Did you mean 'seeds'?"),
        ("tuning: {trails: 3}", "tuning.trails: unknown key. Did you mean 'trials'?"),
        ("tuning: {trials: 0}", "tuning.trials: should be greater than 0, not 0."),
        ("tuning: 50", "tuning: expected `key: value` pairs, not 50."),
        ("datasets: {a: {sorce: demo}}", "datasets.a.sorce: unknown key. Did you mean 'source'?"),
        ("datasets: {a: {source: demo, factors: {cluster: 3}}}", "Did you mean 'clusters'?"),
        ("datasets: {a/b: {source: demo}}", "'a/b' names a folder"),
        ("datasets: {A: {source: demo}, a: {source: demo}}", "differ only in case"),
        ("datasets: {}", "datasets: "),
        ("models: {multvae: {}}", "unknown model 'multvae'. Did you mean 'multivae'?"),
        ("models: {puresvd: {latentdim: 3}}", "latentdim: unknown key. Did you mean 'latent_dim'?"),
        ("models: {puresvd: {latent_dim: -1}}", "models.puresvd.latent_dim: should be greater"),
        ("models: {puresvd: {latent_dim: yes}}", "should be a number, not True"),
        ("models: {puresvd: {latent_dim: {low: 9, high: 2}}}", "low must be below high"),
        ("models: {puresvd: {latent_dim: {low: 2, hihg: 9}}}", "Did you mean 'high'?"),
        ("models: {ease: {l2: .nan}}", "models.ease.l2: "),
        ("models: {toppop: {epochs: 3}}", "This model has no settings."),
        ("models: {ama: {per_dataset: {film: {}}}}", "Did you mean 'films'?"),
        ("models: {mine: {class: nowhere.Mine}}", "models.mine.class: Cannot import"),
        ("models: {mine: {class: pathlib.Path}}", "is not a subclass"),
        ("metrics: [ndgc@10]", "Did you mean 'ndcg'?"),
        ("metrics: [ndcg]", "needs a cut-off"),
        ("metrics: [disentanglment]", "Did you mean 'disentanglement'?"),
        ("measures: {rotation: 1}", "Did you mean 'rotations'?"),
    ],
)
def test_a_mistake_gives_one_line_that_names_the_key(text, message):
    with pytest.raises(InputError) as caught:
        study(text)
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


def test_the_name_defaults_to_the_files_stem():
    assert study().name == "my_study"


def test_a_value_fixes_and_the_rest_is_tuned():
    text = "models: {multivae: {l2: 1e-3, latent_dim: [4, 8], hidden_layers: {low: 0, high: 2}}}"
    recipe = study(text).recipes["films", "multivae", 41]
    assert recipe.fixed["l2"] == 0.001
    assert recipe.space["latent_dim"] == Choice((4, 8))
    assert recipe.space["hidden_layers"] == Range(0, 2, step=1)
    assert recipe.space.keys() == {
        "latent_dim",
        "hidden_layers",
        "learning_rate",
        "batch_size",
        "beta",
    }


def test_a_model_with_nothing_to_tune_needs_no_search():
    recipes = study("models: {toppop: , svd: {model: puresvd, latent_dim: 5}, puresvd: }").recipes
    assert [recipe.needs_search for recipe in recipes.values()] == [False, False, True]


def test_measures_may_differ_by_dataset():
    found = study("measures: {rotations: 1, per_dataset: {films: {lime_samples: 60}}}")
    settings = found.measures_for("films")
    assert (settings.rotations, settings.lime_samples) == (1, 60)


@pytest.mark.parametrize(
    "table",
    [
        "dataset,model,seed,l2,other\nfilms,ease,41,2.5,x\n",
        "dataset,model,seed,l2,Max memory GB\nfilms,ease,41.0,2.5,NA\n",
        "\ufeffDataset;Model;Seed;L2\r\nFilms;EASE;41;2,5\r\n\r\n",
    ],
)
def test_a_table_fills_what_the_config_leaves_open(table, tmp_path):
    (path := tmp_path / "best.csv").write_text(table)
    recipes = study(f"{{models: [ease], seeds: [41, 53], tuning: {{table: {path}}}}}").recipes
    assert recipes["films", "ease", 41].fixed["l2"] == 2.5
    assert recipes["films", "ease", 53].needs_search
    recipes = study(f"{{models: {{ease: {{l2: 7}}}}, tuning: {{table: {path}}}}}").recipes
    assert recipes["films", "ease", 41].fixed["l2"] == 7
    with pytest.raises(InputError, match="no row"):
        study(f"{{models: [puresvd], tuning: {{table: {path}}}}}")


def test_the_published_settings_replace_all_tuning(reference_folder):
    config = yaml.safe_load((BUNDLE / "config/paper.yaml").read_text())
    config["tuning"] = {"table": reference_folder / "reference/study-best-hyperparameters.csv"}
    recipes = check_study(config, Path("paper.yaml")).recipes
    assert not any(recipe.needs_search for recipe in recipes.values())
    assert recipes["ml-1m", "macridvae", 41].fixed["epochs"] == 315


@pytest.mark.parametrize(
    ("name", "runs"), [("paper", 120), ("ml-1m", 60), ("quick", 5), ("ama", 48)]
)
def test_the_shipped_studies_are_valid(name, runs):
    assert len(load_study(BUNDLE / f"config/{name}.yaml").recipes) == runs


def test_an_ambiguous_comma_in_a_table_is_refused(tmp_path):
    (path := tmp_path / "best.csv").write_text("dataset;model;seed;l2\nfilms;ease;41;1,000\n")
    with pytest.raises(InputError, match="decimals or thousands"):
        study(f"{{models: [ease], tuning: {{table: {path}}}}}")
