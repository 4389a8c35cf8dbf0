"""Kills, failures, damage and a full disk cost little and never give a wrong number."""

import csv
import errno
import fcntl
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from recprism.errors import InputError
from recprism.jobs.folder import claim, is_claimed
from recprism.jobs.watchdog import is_alive
from tests.workflow.studies import METRICS, Study

OWN = "runs/shop/own/1"


@contextmanager
def held_then_killed(study, pattern, after=0, target=METRICS):
    """A run, held as it is about to write a file, and then ended with SIGKILL."""
    holder = Study(study.folder, study.config, environment=dict(study.environment))
    holder.import_first(Path(__file__).with_name("holding"))
    holder.environment |= {"HOLD": pattern, "HOLD_AFTER": str(after)}
    held = study.folder / "held"
    with holder.start(*study.command(target)) as run:
        while not held.exists():
            assert run.poll() is None, run.stdout.read()
            time.sleep(0.05)
        try:
            yield psutil.Process(run.pid)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
    held.unlink(missing_ok=True)


def same_metrics(one, other):
    return (one.folder / METRICS).read_text() == (other.folder / METRICS).read_text()


def test_kills_during_tuning_fitting_and_probing_change_no_number(study, finished):
    shutil.rmtree(study.results / OWN)
    shutil.rmtree(study.results / "journals")
    (study.folder / "fits").unlink()
    with held_then_killed(study, "*/journals/*", after=1):
        assert "tuning    1 of 3; best ndcg@100 0." in study.status()
        assert "another run is working" in study.run(METRICS, fails=True)
        other = Study(study.folder, study.config, name="other")
        assert other.jobs("results/other/data/shop/loaded.json") == {"load shop"}
    assert "stopped   while tuning 1 of 3" in study.status()
    for pattern in ("*/codes.parquet", "*/measures.json"):
        with held_then_killed(study, pattern):
            assert list(study.results.rglob(".partial-*"))

    study.run(METRICS)
    assert same_metrics(study, finished)
    assert not list(study.results.rglob(".partial-*"))
    # Three trials and a fit, and the one trial and one fit that were killed.
    assert study.fits() == 6


@pytest.mark.parametrize("victim", ["the command", "Snakemake"])
def test_no_job_outlives_a_main_process_that_is_killed_alone(study, victim):
    (study.results / OWN / "model.npz").unlink()
    with held_then_killed(study, "*/model.npz") as command:
        below = command.children(recursive=True)
        assert len(below) >= 2
        (command if victim == "the command" else command.children()[0]).kill()
        for _ in range(300):
            if not (alive := [process for process in below if is_alive(process.pid)]):
                break
            time.sleep(0.1)
        assert not alive
    assert not (study.results / OWN / "model.npz").exists()


def test_a_file_system_without_flock_still_admits_one_run_at_a_time(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    program = f"""
import fcntl, pathlib
from recprism.jobs.folder import claim
def refuse(*_): raise OSError({errno.EOPNOTSUPP}, "")
fcntl.flock = refuse
lock = claim(pathlib.Path.cwd(), "first")
input("claimed\\n")
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, **pipes) as first:
        assert first.stdout.readline() == b"claimed\n"
        assert is_claimed(tmp_path)
        with pytest.raises(InputError, match="another run"):
            claim(tmp_path, "second")
        first.kill()
    assert not is_claimed(tmp_path)
    claim(tmp_path, "third").release()


def test_the_studys_own_table_of_settings_outlasts_a_failed_run_and_a_good_one(study, finished):
    table = study.results / "hyperparameters.csv"
    content = table.read_bytes()
    study.config["tuning"]["table"] = "results/tiny/hyperparameters.csv"
    (study.folder / "break").touch()
    assert "Error in fit shop own 1" in study.run(METRICS, fails=True)
    assert table.read_bytes() == content

    (study.folder / "break").unlink()
    assert study.jobs(METRICS) == {"fit shop own 1", "summarise"}
    assert same_metrics(study, finished)
    assert table.read_bytes() == content
    assert "shop,own,1" in table.with_suffix(".new.csv").read_text()


def test_code_that_is_edited_during_a_run_and_then_restored_leaves_no_result(study):
    (study.results / "data/shop/1/split.parquet").unlink()
    (study.results / OWN / "model.npz").unlink()
    helper = study.folder / "plug_in_scale.py"
    with held_then_killed(study, "*/split.parquet", target=f"results/tiny/{OWN}/model.npz") as run:
        helper.write_text("SCALE = 2\n")
        (study.folder / "held").unlink()
        run.wait()
    assert "fit shop own 1" in study.worked()
    helper.write_text("SCALE = 1\n")
    assert {"tune shop own 1", "fit shop own 1"} <= study.plan(METRICS)


def test_a_failing_run_shows_its_cause_and_the_others_still_give_tables(study, finished):
    (study.folder / "break").touch()
    (study.results / OWN / "model.npz").unlink()
    (study.results / "runs/shop/toppop/1/effectiveness.json").unlink()
    console = study.run(METRICS, "--keep-going", "--cores=1", fails=True)
    assert "Error in fit shop own 1: RuntimeError('broken on purpose')" in console
    assert "jobid" not in console
    assert console.count("Error in") == 1
    assert not (study.folder / METRICS).exists()

    status = study.status("--tables")
    assert "failed    fit: RuntimeError('broken on purpose')" in status
    assert "1 finished, 1 failed" in status
    with (study.folder / METRICS).open() as file:
        rows = {(row["model"], row["metric"]): row for row in csv.DictReader(file)}
    assert float(rows["toppop", "ndcg@10"]["value"]) > 0
    assert rows["own", "ndcg@10"]["value"] == ""
    assert "finished" in rows["own", "ndcg@10"]["reason"]

    (study.folder / "break").unlink()
    study.run(METRICS)
    assert same_metrics(study, finished)


def test_old_files_below_a_failed_job_are_not_taken_for_new(study):
    study.config["datasets"]["shop"]["min_user_interactions"] = 1000
    assert "Error in filter shop" in study.run(METRICS, fails=True)
    assert "2 failed" in study.status()
    assert {"filter shop", "fit shop toppop 1"} <= study.plan(METRICS)
    study.config["datasets"]["shop"]["min_user_interactions"] = 1
    assert study.plan(METRICS) == {"summarise"}


def test_damaged_files_are_made_again(study, finished):
    scores = study.results / "runs/shop/toppop/1/effectiveness.json"
    written = scores.stat()
    scores.write_text(scores.read_text().replace("0.", "1."))
    os.utime(scores, ns=(written.st_atime_ns, written.st_mtime_ns))
    os.truncate(study.results / OWN / "per_user.parquet", 100)
    os.truncate(study.results / "logs/measures/shop/own/1.json", 20)
    jobs = {"effectiveness shop toppop 1", "effectiveness shop own 1", "measures shop own 1"}
    assert study.jobs(METRICS) == jobs | {"summarise"}
    assert same_metrics(study, finished)


def test_a_write_that_finds_no_room_names_the_cause_and_leaves_no_part(study):
    # The limit must pass the rule files, of which Snakemake writes copies.
    model = study.results / "runs/shop/own/1/model.npz"
    limit = f"--fsize={model.stat().st_size - 1}"
    model.unlink()
    console = study.call(
        "prlimit", limit, *study.command(model.relative_to(study.folder)), fails=True
    )
    assert "Error in fit shop own 1: [Errno 27] File too large" in console
    assert not [*model.parent.glob("model.npz"), *model.parent.glob(".partial-*")]
