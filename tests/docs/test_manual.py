"""The manual's shorter examples. Studies that take long are planned, and not run."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import recprism
from recprism.bundle import BUNDLE
from recprism.cli import main
from recprism.items.spelling import merge_spellings, read_tag_list
from recprism.study.config import check_study
from tests.docs.test_pages import blocks
from tests.workflow.studies import Study


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [shlex.split(line, comments=True) for line in lines]


def config(page, position=0):
    return yaml.safe_load(blocks(page, "yaml")[position])


@pytest.fixture
def study(tmp_path, monkeypatch):
    """The files that the examples name, in the working folder."""
    monkeypatch.chdir(tmp_path)
    study = Study(tmp_path, name="shop").with_data()
    pd.read_csv("ratings.csv").assign(rating=5).to_csv("ratings.csv", index=False)
    Path("data").mkdir()
    for name in ("ratings.csv", "tags.csv"):
        shutil.copy(name, "data")
    return study


def test_own_data(study, capsys):
    Path("my.yaml").write_text(blocks("docs/own-data.md", "yaml")[0].replace(": 10", ": 5"))
    [command] = commands("docs/own-data.md")
    main(command[1:])
    assert "jazz" in capsys.readouterr().out

    Path("ratings.csv").write_text("buyer,ean\n" + "".join(f"007,{n}\n" for n in range(5)))
    Path("tags.csv").write_text("code,department\n1,toys\n")
    Path("factors.csv").write_text(blocks("docs/own-data.md", "csv")[0])
    files = {"interactions": "ratings.csv", "tags": "tags.csv", "user_factors": "factors.csv"}
    study.config["datasets"]["shop"] = files | config("docs/own-data.md", 1)
    Path("my.yaml").write_text(yaml.safe_dump(study.config | {"models": ["toppop"]}))
    main(command[1:])
    assert re.search("user = 'buyer'.*tag = 'department'.*opera", capsys.readouterr().out, re.S)


def test_known_datasets_and_chosen_settings(study):
    Path("downloads").mkdir()
    Path("downloads/Yelp-JSON.zip").touch()
    datasets = config("docs/datasets.md")["datasets"] | {"shop": {"source": "demo"}}
    recipes = check_study({"datasets": datasets} | config("docs/models.md"), Path("s")).recipes
    assert not recipes["places", "puresvd", 41].needs_search
    assert recipes["shop", "multivae", 41].fixed["hidden_layers"] == 0
    assert "hidden_layers" in recipes["movies", "multivae", 41].space


@pytest.mark.parametrize("page", ["docs/datasets.md", "docs/audit.md"])
def test_making_factors(study, page):
    names = {"recprism": recprism}
    exec(blocks(page, "python")[-1], names)
    assert sorted(names["factors"]) == ["folk", "jazz", "noir"]


def test_python_and_lenses(study, capsys):
    study.config |= {"seeds": [41], "models": {"puresvd": {"latent_dim": 2}}, "metrics": "mrr@5"}
    study.run("results/shop/metrics.csv")
    names = {}
    for block in [*blocks("docs/python.md", "python"), *blocks("docs/lenses.md", "python")]:
        exec(block, names)
    names["clear"].save("model.npz")
    for command in commands("docs/lenses.md"):
        main([word.replace("7", "u7") for word in command[1:]])
    assert "z8  " in capsys.readouterr().out
    lenses = check_study(
        {"datasets": study.config["datasets"]} | config("docs/lenses.md"), Path("s")
    )
    assert lenses.models["elsa-sae"].lens.active == 2


def test_a_tag_list(tmp_path):
    (tmp_path / "list.yaml").write_text(blocks("resources/README.md", "yaml")[0])
    expected = {"Juvenile Fiction": ["fiction", "juvenile"], "i-own-it": [], "read-2016": []}
    assert merge_spellings(expected, read_tag_list(str(tmp_path / "list.yaml"))) == expected


def test_an_audit(study, capsys):
    names = {}
    exec(blocks("docs/audit.md", "python")[0], names)
    shown, printed = (
        [float(number) for number in re.findall(r"\d\.\d{3}", text)]
        for text in (blocks("docs/audit.md", "text")[0], capsys.readouterr().out)
    )
    assert printed == pytest.approx(shown, abs=0.02)

    np.save("codes.npy", names["codes"][:200])
    pd.DataFrame(names["codes"][:200]).add_prefix("z").to_parquet("codes.parquet")
    pd.DataFrame(names["factors"][:200]).add_prefix("f").to_csv("factors.csv", index=False)
    printed = []
    for command in commands("docs/audit.md"):
        main(command[1:])
        printed.append(capsys.readouterr().out)
    assert f"{json.loads(printed[1])['values']['disentanglement']:.3f}" in printed[0]
    assert Path("matrices.png").stat().st_size


@pytest.mark.parametrize("page", ["docs/installation.md", "docs/cluster.md", "docs/results.md"])
def test_commands_plan_their_studies(study, page):
    study.name = "my"
    for folder in ("config", "profiles", "workflow"):
        Path(folder).symlink_to(BUNDLE / folder)
    Path("Snakefile").symlink_to(BUNDLE / "Snakefile")
    assert commands(page)
    for words in commands(page):
        if words[0] == "recprism" and words[1] != "run":
            main(words[1:])
        elif "conda" not in words:
            assert "report" in study.call(sys.executable, "-m", *words, "--dry-run")


def test_reruns(study):
    study.config |= {"seeds": [41], "models": {"puresvd": {"latent_dim": 2}}, "metrics": "mrr@5"}
    study.run("runs")
    (rerun, reason), (status, header, *_) = map(str.splitlines, blocks("docs/reruns.md", "console"))
    printed = study.call(sys.executable, "-m", *status.split()[1:])
    assert printed.splitlines()[0].split() == header.split()

    [tables] = commands("docs/reruns.md")
    study.call(sys.executable, "-m", *tables)
    assert (study.results / "tables/effectiveness.md").exists()

    study.config["models"]["puresvd"]["latent_dim"] = 3
    assert reason in study.call(sys.executable, "-m", *rerun.split()[1:])
