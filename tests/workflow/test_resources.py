"""What jobs ask of a cluster."""

import re
import time
from pathlib import Path

import pytest

from recprism.jobs import attempts
from recprism.jobs.estimates import Estimate, Size, estimate_run
from recprism.study.config import check_study
from tests.workflow.studies import RECPRISM, Study

LARGE = Size(users=100_000, items=30_000, interactions=4_000_000)


def estimate(model, size, rule="tune", **config):
    config |= {"datasets": {"films": {"source": "demo"}}, "models": model, "seeds": [1]}
    study = check_study(config, Path("study.yaml"))
    return estimate_run(rule, study, "films", *study.recipes.values(), size)


def test_estimates_grow_with_the_data_and_the_model():
    shallow = estimate({"multivae": {"hidden_layers": 0}}, Size())
    deep = estimate(["multivae"], Size())
    big = estimate(["multivae"], LARGE)
    assert shallow.seconds < deep.seconds < big.seconds
    assert shallow.mem_mb({}) < deep.mem_mb({}) < big.mem_mb({})
    assert deep.threads == 1 < big.threads
    assert estimate(["ease"], LARGE).mem_mb({}) > 4 * LARGE.items**2 / 2**20


def test_estimates_follow_a_datasets_own_measures():
    def seconds(**measures):
        return estimate(["puresvd"], LARGE, "measures", measures=measures).seconds

    assert seconds(per_dataset={"films": {"rotations": 500}}) == seconds(rotations=500) > seconds()


def test_no_job_of_the_papers_study_asks_for_more_than_the_time_limit(tmp_path):
    counts = tmp_path / "results/paper/data/yelp/statistics.json"
    counts.parent.mkdir(parents=True)
    counts.write_text('{"users": 100000, "items": 50000, "interactions": 3000000}')
    arguments = [
        "config/paper.yaml",
        "runs",
        "--profile=profiles/slurm",
        "-n",
        "--snakemake-output",
    ]
    console = Study(tmp_path).call(*RECPRISM, "run", *arguments, "--config", "seeds=41")
    assert max(map(int, re.findall(r"runtime=(\d+)", console))) == 24 * 60


@pytest.mark.parametrize(
    ("minutes", "error", "next_request"),
    [
        (3, "killed", (30, 4000)),
        (29, "killed", (60, 2000)),
        (29, MemoryError(), (30, 4000)),
        (3, ValueError(), (30, 2000)),
        (3, None, (30, 2000)),
    ],
)
def test_the_next_attempt_gets_more_only_of_what_ran_out(
    tmp_path, monkeypatch, minutes, error, next_request
):
    log, job, looks = str(tmp_path / "1.log"), Estimate(seconds=600, megabytes=500), []
    monkeypatch.delenv("SLURM_JOB_ID", raising=False)
    monkeypatch.setattr(attempts, "repeat", lambda look, _: looks.append(look))
    attempt = attempts.Attempt(log, {"runtime": job.runtime(24, {}), "mem_mb": job.mem_mb({})})
    attempt.watch()
    looks[0]()
    later = time.monotonic() + 60 * minutes
    monkeypatch.setattr(time, "monotonic", lambda: later)
    looks[0]()
    if error != "killed":
        attempt.end(error)
    too_little = attempts.exhausted(log)
    assert (job.runtime(24, too_little), job.mem_mb(too_little)) == next_request
    assert job.runtime(0.25, too_little) == 15
