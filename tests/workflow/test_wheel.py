"""The wheel, installed outside the checkout."""

import site
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from recprism.bundle import BUNDLE
from tests.workflow.studies import Study


@pytest.mark.long
def test_the_installed_wheel_runs_a_study(tmp_path):
    def python(*arguments, executable=sys.executable):
        return subprocess.check_output([executable, *arguments], cwd=tmp_path, text=True)

    python("-m", "build", "--wheel", "--outdir", "dist", BUNDLE)
    python("-m", "venv", "--without-pip", "venv")
    installed = tmp_path / "venv/bin/python"
    [wheel] = (tmp_path / "dist").iterdir()
    python("-m", "pip", "--python", installed, "install", "--no-deps", "--force-reinstall", wheel)
    # The libraries are those of this environment. Its own link to the checkout is not followed.
    libraries = Path(sysconfig.get_path("purelib", "venv", {"base": tmp_path / "venv"}))
    (libraries / "libraries.pth").write_text("\n".join(site.getsitepackages()))

    (tmp_path / "work").mkdir()
    study = Study(tmp_path / "work", environment={"PYTHONPATH": ""}).with_data()
    found = study.call(installed, "-c", "from recprism.bundle import BUNDLE; print(BUNDLE)")
    assert found.strip() == str(libraries / "recprism/bundled")
    console = study.call(tmp_path / "venv/bin/recprism", "run", "tiny.yaml")
    assert "Start with report.html" in console
    assert "disentanglement" in (study.results / "metrics.csv").read_text()
