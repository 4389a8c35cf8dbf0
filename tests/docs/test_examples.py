"""The README's and the manual's examples, run as written."""

import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import recprism
from recprism.datasets.demo import DEMO_SHAPES
from tests.docs.test_pages import blocks
from tests.summary.browser import CHROMIUM, check_report
from tests.workflow.studies import Study


def run_commands(study, block):
    commands = [shlex.split(line, comments=True) for line in block.splitlines()]
    return [
        study.call(sys.executable, "-m", *words) for words in commands if words[0] == "recprism"
    ]


def test_the_readmes_python(capsys):
    example = blocks("README.md", "python")[0].replace('"ml-1m"', '"demo"')
    exec(example.replace("latent_dim=20", "latent_dim=4, epochs=5"), {})
    assert "users: 1200, dimensions: 4, factors: 6" in capsys.readouterr().out


def test_the_readmes_study_and_audit(tmp_path):
    study = Study(tmp_path).with_data()
    (tmp_path / "shop.yaml").write_text(blocks("README.md", "yaml")[0])
    commands = blocks("README.md", "sh")[1].replace("--user 7", "--user u7")
    checked, _, described, steered = run_commands(study, commands)
    assert "jazz" in checked
    assert described.startswith("z1  ")
    assert " 10  " in steered
    metrics = pd.read_csv(tmp_path / "results/shop/metrics.csv").query("model == 'puresvd'")
    metrics = metrics.set_index("metric").value

    codes = pd.read_parquet(tmp_path / "results/shop/runs/shop/puresvd/41/codes.parquet")
    factors = pd.read_parquet(tmp_path / "results/shop/data/shop/41/factors.parquet")
    np.save(tmp_path / "codes.npy", codes.drop(columns="user").to_numpy())
    factors.to_csv(tmp_path / "factors.csv", index=False)
    [printed] = run_commands(study, "recprism audit codes.npy factors.csv")
    assert f"{metrics['disentanglement']:.3f}" in printed


@pytest.mark.long
@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_the_demo_its_report_and_its_models(tmp_path):
    study = Study(tmp_path)
    study.call(sys.executable, "-m", "recprism", "run")
    assert "Nothing to be done" in study.call(sys.executable, "-m", "recprism", "run")
    assert check_report(tmp_path / "results/demo") > 150
    metrics = pd.read_csv(tmp_path / "results/demo/metrics.csv").query("model != 'toppop'")
    assert metrics.value.notna().all()
    demo = recprism.open_study(tmp_path / "results/demo")
    verdicts = demo.verdicts.query("measure == 'disentanglement'").set_index("model").verdict
    assert verdicts[["multivae", "multivae-ica"]].tolist() == ["within", "above"]
    named = demo.dimensions.query("model == 'multivae-ica'").high_tags
    assert {tags.split("; ")[0] for tags in named} == set(DEMO_SHAPES["demo"].genres)

    explained, listed = run_commands(study, blocks("docs/models.md", "sh")[0])
    assert explained.count("facet") == 5
    assert listed.count('"rank"') == 10
    program = [sys.executable, "-c", blocks("docs/models.md", "python")[0]]
    assert "because" in subprocess.check_output(program, cwd=tmp_path, text=True)
