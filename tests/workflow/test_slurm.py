import shutil
import subprocess
from pathlib import Path

import pytest

from recprism.jobs.estimates import Size, estimate_run
from recprism.study.config import check_study
from tests.workflow.studies import METRICS

ISOLATED = ["unshare", "--net", "--mount", "--uts", "--pid", "--mount-proc", "--kill-child"]
TOOLS = ["slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare"]


@pytest.fixture
def on_slurm(tmp_path):
    """What to put before a command to give it a cluster, for at most five minutes."""
    if not all(map(shutil.which, TOOLS)):
        pytest.skip("SLURM is not installed")
    if subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("namespaces need root")
    script = Path(__file__).with_name("one_node_slurm.sh")
    return ["timeout", "--signal=KILL", "300", *ISOLATED, script, tmp_path / "slurm"]


def test_a_real_cluster_gives_the_local_metrics(on_slurm, unstarted, finished, tmp_path):
    unstarted.config["device"] = "cuda"
    command = unstarted.command(METRICS, "--profile", "profiles/slurm", "--retries=0")
    command += ["--slurm-status-command=squeue", "--slurm-no-account"]
    command += ["--slurm-init-seconds-before-status-checks=2", "--seconds-between-status-checks=1"]
    unstarted.call(*on_slurm, *command)

    assert (unstarted.folder / METRICS).read_text() == (finished.folder / METRICS).read_text()
    jobs = [line.split() for line in (tmp_path / "slurm/jobs").read_text().splitlines()]
    assert {state for _, state, _ in jobs} == {"COMPLETED"}
    submitted = sorted((name.split("_")[1], "gpu" in asked) for name, _, asked in jobs)
    assert submitted == [
        *((name, False) for name in ("measures", "prepare", "read", "summarise", "train")),
        *((name, True) for name in ("train", "tune")),
    ]
    assert unstarted.plan(METRICS) == set()


def estimate(model, size, rule="tune", **config):
    config |= {"datasets": {"films": {"source": "demo"}}, "models": model, "seeds": [1]}
    study = check_study(config, Path("study.yaml"))
    return estimate_run(rule, study, *study.recipes.values(), size)


def test_estimates_grow_with_the_data_the_model_and_the_attempt():
    large = Size(users=100_000, items=30_000, interactions=4_000_000)
    shallow = estimate({"multivae": {"hidden_layers": 0}}, Size())
    deep = estimate(["multivae"], Size())
    big = estimate(["multivae"], large)
    assert shallow.runtime(1) < deep.runtime(1) < big.runtime(1)
    assert shallow.mem_mb(1) < deep.mem_mb(1) < big.mem_mb(1)
    assert (deep.runtime(3), deep.mem_mb(3)) == (4 * deep.runtime(1), 4 * deep.mem_mb(1))
    assert deep.threads == 1 < big.threads
    assert estimate(["ease"], large).mem_mb(1) > 8 * large.items**2 / 2**20
