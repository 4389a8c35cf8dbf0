"""Local jobs share the GPUs. A script stands in for nvidia-smi, so no GPU is needed."""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

JOB = """
import logging, os, sys
from recprism.jobs.gpus import take_gpu
logging.basicConfig(level=logging.INFO, stream=sys.stdout, format="%(message)s")
take_gpu(int(sys.argv[1]))
print(os.environ["CUDA_VISIBLE_DEVICES"], flush=True)
sys.stdin.read()
"""


@pytest.fixture
def machine(tmp_path):
    """The environment of a machine with GPUs of 10, 8 and 80 GB, the last not for this user."""
    tool = tmp_path / "nvidia-smi"
    listed = "0, GPU-a, 10000, 10000\n1, GPU-b, 8000, 8000\n2, GPU-c, 80000, 80000"
    tool.write_text(f"#!/bin/sh\necho '{listed}'\n")
    tool.chmod(0o755)
    path = f"{tmp_path}:{os.environ['PATH']}"
    return {"PATH": path, "TMPDIR": str(tmp_path), "CUDA_VISIBLE_DEVICES": "0,1"}


def test_jobs_spread_over_the_gpus_and_wait_for_room(machine):
    with ExitStack() as running:

        def start(megabytes):
            command = [sys.executable, "-c", JOB, str(megabytes)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            job = running.enter_context(
                subprocess.Popen(command, env=os.environ | machine, **pipes)
            )
            running.callback(job.kill)
            return job, job.stdout.readline().strip()

        first, taken = start(6000)
        assert taken == "took 6000 MB of GPU-a"
        assert first.stdout.readline() == "GPU-a\n"
        assert start(6000)[1] == "took 6000 MB of GPU-b"
        assert start(3000)[1] == "took 3000 MB of GPU-a"
        last, taken = start(6000)
        assert taken == "waiting for 6000 MB on a GPU"
        first.kill()
        assert last.stdout.readline() == "took 6000 MB of GPU-a\n"


def test_only_a_model_that_uses_a_gpu_takes_a_share(study, machine):
    study.environment |= machine
    models = [study.results / f"runs/shop/{model}/1/model.npz" for model in ("own", "toppop")]
    for model in models:
        model.unlink()
    study.run(*(model.relative_to(study.folder) for model in models))
    assert "MB of GPU-a" in (study.results / "logs/fit/shop/own/1.log").read_text()
    assert "GPU" not in (study.results / "logs/fit/shop/toppop/1.log").read_text()
