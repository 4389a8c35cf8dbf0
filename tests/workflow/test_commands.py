import hashlib
import os
import re
import sys
import tomllib

import pytest
import yaml

from recprism.bundle import BUNDLE
from recprism.cli import main
from recprism.files import read_json
from recprism.study.config import load_study
from tests.workflow.studies import METRICS, RECPRISM

SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", BUNDLE / "Snakefile", "--cores=1"]


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ([*RECPRISM, "run"], None, "bad.yaml: No such file"),
        ([*RECPRISM, "run"], "seeds: [1\nmodels: {}\n", "bad.yaml, line 2: expected ','"),
        ([*RECPRISM, "run"], "dataset: {}\n", "dataset: unknown key. Did you mean 'datasets'?"),
        (SNAKEMAKE, "seeds: 1\nseeds: 2\n", "line 2: the key 'seeds' is given twice"),
        (SNAKEMAKE, "seeds: [1\nmodels: {}\n", "not valid JSON or YAML"),
    ],
)
def test_a_config_mistake_gives_one_message(unstarted, command, text, message):
    if text:
        (unstarted.folder / "bad.yaml").write_text(text)
    console = unstarted.call(*command, "--configfile", "bad.yaml", fails=True)
    assert message in console
    assert len(console.splitlines()) <= 3


def test_init_writes_a_valid_config_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["init"])
    assert load_study(tmp_path / "study.yaml").name == "study"
    with pytest.raises(SystemExit, match="exists"):
        main(["init"])


def test_shipped_configs_are_found_from_any_folder(unstarted):
    arguments = ["--configfile=config/paper.yaml", "--dry-run", "runs"]
    console = unstarted.call(*RECPRISM, "run", *arguments)
    assert "120 fit" in console


def test_names_stay_as_typed_and_the_command_line_overrides_the_file(unstarted):
    text = "datasets: {1.10: {source: demo}, 1.1: {source: demo}}\nmodels: [toppop]\nseeds: 1\n"
    (unstarted.folder / "versions.yaml").write_text(text)
    arguments = ["versions.yaml", "runs", "--dry-run", "--snakemake-output", "--config", "seeds=7"]
    console = unstarted.call(*RECPRISM, "run", *arguments)
    fitted = set(re.findall(r"runs/([^/]+)/toppop/(\d+)/model.npz", console))
    assert fitted == {("1.10", "7"), ("1.1", "7")}


def test_the_workflow_runs_as_a_module_of_another(unstarted):
    (unstarted.folder / "outer.yaml").write_text(yaml.safe_dump({"shop": unstarted.config}))
    [snakefile] = re.findall(r"```python\n(.*?)```", (BUNDLE / "docs/reruns.md").read_text(), re.S)
    (unstarted.folder / "Snakefile").write_text(snakefile)
    outer = [sys.executable, "-m", "snakemake", "--cores=1", "--configfile=outer.yaml"]
    unstarted.call(*outer)
    assert "interactions" in (unstarted.folder / "statistics.json").read_text()
    assert "Nothing to be done" in unstarted.call(*outer)


def test_a_python_whose_path_has_a_space_runs_jobs(unstarted, tmp_path):
    (tmp_path / "my venv").symlink_to(sys.prefix)
    python = tmp_path / "my venv" / os.path.relpath(sys.executable, sys.prefix)
    unstarted.call(python, *unstarted.command("results/tiny/data/shop/loaded.json")[1:])
    assert unstarted.worked() == {"load shop"}


def test_the_workflow_uses_no_private_name_of_snakemake():
    files = [BUNDLE / "Snakefile", *BUNDLE.glob("workflow/*/*.*"), *BUNDLE.glob("src/**/*.py")]
    text = "\n".join(path.read_text() for path in files)
    assert set(re.findall(r"\bworkflow\.(\w+)", text)) == {"configfiles", "nodes"}
    assert re.findall(r"(?:from|import) (snakemake\S*)", text) == ["snakemake.utils"]
    used = set(re.findall(r"[ (]snakemake\.(\w+)", text)) - {"utils"}
    assert used <= {"input", "output", "params", "log", "threads", "resources", "wildcards"}


def test_provenance_names_the_config_data_software_and_jobs(study):
    console = study.run("provenance", "--cores=512", "--snakemake-output")
    assert int(re.search(r"Provided cores: (\d+)", console)[1]) <= os.cpu_count()
    provenance = read_json(study.results / "provenance.json")
    assert provenance["config"]["tuning"]["patience"] == 3
    assert provenance["inputs"] == {
        name: hashlib.sha256((study.folder / name).read_bytes()).hexdigest()
        for name in ("ratings.csv", "tags.csv")
    }
    assert provenance["packages"].keys() >= {"python", "recprism", "torch"}
    assert provenance["formats"].keys() == {"model", "journal", "record"}
    assert len(provenance["jobs"]) == 11
    assert all(job["seconds"] >= 0 < job["peak_memory_mb"] for job in provenance["jobs"])


def test_snakemakes_own_report_builds(study):
    study.run(METRICS, "--report", "snakemake.html")
    assert "summarise" in (study.folder / "snakemake.html").read_text()


def test_the_conda_environment_has_the_jobs_dependencies_at_their_locked_versions():
    wanted = tomllib.loads((BUNDLE / "pyproject.toml").read_text())["project"]["dependencies"]
    names = {re.match(r"[\w-]+", each)[0] for each in wanted if not each.startswith("snakemake")}
    locked = (BUNDLE / "requirements.lock").read_text().splitlines()
    environment = yaml.safe_load((BUNDLE / "envs/recprism.yaml").read_text())
    pins = environment["dependencies"][-1]["pip"]
    assert sorted(pins) == sorted(pin for pin in locked if pin.partition("==")[0] in names)
    assert len(pins) == len(names)
