import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import recprism
from recprism.measures.names import NAMES

ODD_NAME = r"$5_<b> & \frac 10%$"


@pytest.fixture(scope="module")
def frames():
    users = pd.Index([f"u{number}" for number in range(700)], name="user")
    codes = pd.DataFrame(np.random.default_rng(0).normal(size=(700, 3)), users, list("abc"))
    factors = {
        ODD_NAME: codes.b > 0,
        "folk": codes.c > 0.5,
        "rare": codes.a.rank() <= 6,
        "lonely": codes.a.rank() <= 2,
    }
    return codes.assign(dead=7.0), pd.DataFrame(factors).iloc[::-1]


@pytest.fixture(scope="module")
def result(frames):
    return recprism.audit(*frames, rotations=2, shuffles=0)


def test_measures_are_attributes_and_print_as_a_table(result):
    assert all(getattr(result, name) == result.values.get(name) for name in NAMES)
    assert result.disentanglement > 0.9
    assert result.mig_shuffled is None
    assert not hasattr(result, "disentanglment")
    (line,) = (line for line in str(result).splitlines() if line.startswith("completeness"))
    assert f"{result.completeness_rotated:.3f} ± {result.completeness_rotated_sd:.3f}" in line
    assert "shuffles is 0" in str(result)
    assert pickle.loads(pickle.dumps(result)).values == result.values


def test_constant_dimensions_and_rare_factors_are_reported(result):
    assert result.notes[1:4] == [
        "Left out, being constant: dead.",
        "Left out, as fewer than 5 users have or lack it: lonely.",
        "Kept, though under 1% of users have or lack it: rare.",
    ]
    assert result.matrices["importance"].idxmax().to_dict() == {
        ODD_NAME: "b",
        "folk": "c",
        "rare": "a",
    }


def test_the_plot_shows_each_matrix_and_keeps_names_as_text(result, tmp_path):
    figure = result.plot()
    figure.savefig(tmp_path / "plot.png")  # raises if the name is read as a formula
    panels = [axes for axes in figure.axes if axes.images]
    for axes, matrix in zip(panels, result.matrices.values(), strict=True):
        np.testing.assert_array_equal(axes.images[0].get_array(), matrix.T)
    assert panels[0].get_yticklabels()[0].get_text() == ODD_NAME


def test_one_user_is_explained(result, frames):
    user = frames[0].c.idxmax()
    explanation = result.explain(user, "folk")
    assert explanation.held
    assert explanation.probability > 0.9
    assert explanation.table.idxmax().to_dict() == {"code": "c", "lime": "c", "shap": "c"}
    margin = explanation.shap.base_values + explanation.shap.values.sum()
    assert 1 / (1 + np.exp(-margin)) == pytest.approx(explanation.probability, abs=1e-4)
    assert result.explain(user, 1).table.equals(explanation.table)
    with pytest.raises(recprism.InputError, match="Did you mean 'folk'"):
        result.explain(user, "flok")
    with pytest.raises(recprism.InputError, match="no user 'nobody'"):
        result.explain("nobody", "folk")


def test_a_mistyped_setting_gets_a_suggestion(frames):
    with pytest.raises(recprism.InputError, match="Did you mean 'rotations'"):
        recprism.audit(*frames, rotation=2)


def test_the_command_equals_the_function_without_torch_or_snakemake(frames, result, tmp_path):
    frames[0].to_parquet(tmp_path / "codes.parquet")
    frames[1].to_csv(tmp_path / "factors.csv")
    program = (
        "from argparse import ArgumentParser; from recprism.commands import audit\n"
        "audit.add_arguments(parser := ArgumentParser()); audit.run(parser.parse_args())\n"
        "import sys; assert not sys.modules.keys() & {'torch', 'snakemake'}"
    )
    arguments = "codes.parquet factors.csv --json --rotations 2 --shuffles 0 --plot a.pdf"
    command = [sys.executable, "-c", program, *arguments.split()]
    printed = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout
    assert json.loads(printed)["values"] == result.values
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
