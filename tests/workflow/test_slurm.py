"""Studies on a real SLURM of one node."""

import shutil
import subprocess
from collections import namedtuple
from pathlib import Path

import pytest

from recprism.files import read_json
from recprism.tuning.journal import read_journal, write_journal
from tests.workflow.studies import METRICS

pytestmark = pytest.mark.long

ISOLATED = ["unshare", "--net", "--mount", "--uts", "--pid", "--mount-proc", "--kill-child"]
TOOLS = ["slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare"]


Submission = namedtuple("Submission", "rule state partition restarts minutes memory gpus")
TUNING = "results/tiny/runs/shop/own/1/tuning.json"


@pytest.fixture
def run_on_slurm(tmp_path):
    """Runs a study on a cluster of its own, for at most ten minutes, and gives the submissions."""
    if not all(map(shutil.which, TOOLS)):
        pytest.skip("SLURM is not installed")
    if subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("namespaces need root")
    script = Path(__file__).with_name("one_node_slurm.sh")
    cluster = ["timeout", "--signal=KILL", "600", *ISOLATED, script, tmp_path / "slurm"]
    options = ["--profile", "profiles/slurm", "--slurm-status-command=squeue", "--slurm-no-account"]
    options += ["--slurm-init-seconds-before-status-checks=2", "--seconds-between-status-checks=1"]

    def run(study, *arguments):
        study.call(*cluster, *study.command(*arguments, *options))
        lines = (tmp_path / "slurm/jobs").read_text().splitlines()
        return [Submission(name.split("_")[1], *rest) for name, *rest in map(str.split, lines)]

    return run


def test_a_real_cluster_gives_the_local_metrics(run_on_slurm, unstarted, finished):
    unstarted.name, unstarted.config["name"] = "my $HOME study", "tiny"
    unstarted.config["device"] = "cuda"
    unstarted.config["cluster"] = {"gpu_model": "a100", "gpu_partition": "gpu"}
    jobs = run_on_slurm(unstarted, METRICS, "--retries=0")

    assert (unstarted.folder / METRICS).read_text() == (finished.folder / METRICS).read_text()
    assert {job.state for job in jobs} == {"COMPLETED"}
    # Of the two models, Top-Popular has no use for a GPU.
    without = ("effectiveness", "fit", "measures", "prepare", "read", "summarise")
    assert sorted((job.partition, job.rule, "gpu:a100:1" in job.gpus) for job in jobs) == [
        *(("gpu", rule, True) for rule in ("effectiveness", "fit", "tune")),
        *(("main", rule, False) for rule in without),
    ]
    assert unstarted.plan(METRICS) == set()


def test_a_search_outlasts_time_limits_and_ends_as_an_undisturbed_one(
    run_on_slurm, finished, tmp_path
):
    """It stalls twice: at once, so that SLURM kills it, and after a trial, so that it requeues."""

    study = finished.copy(tmp_path / "study")

    def outcome():
        tuning = read_json(study.folder / TUNING)
        return tuning | {"trials": [trial | {"seconds": 0} for trial in tuning["trials"]]}

    undisturbed = outcome()
    (study.folder / TUNING).unlink()
    [journal] = study.results.glob("journals/*/*.json")
    write_journal(journal, read_journal(journal)[:1])
    (study.folder / "fits").write_text("")
    (study.folder / "stall").write_text("1 3")
    study.config["cluster"] = {"max_hours": 1 / 60}
    killed, continued = sorted(run_on_slurm(study, TUNING), key=lambda job: job.state, reverse=True)

    assert (killed.state, continued.state, continued.restarts) == ("TIMEOUT", "COMPLETED", "1")
    assert (killed.minutes, killed.memory) == (continued.minutes, continued.memory)
    assert killed.minutes == "1:00"
    assert outcome() == undisturbed
    assert study.fits() == 2 + 2
