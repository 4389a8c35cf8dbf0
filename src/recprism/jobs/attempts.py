"""A cluster job's attempt: what it was given, what ran out, and its return to the queue."""

import logging
import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from recprism.errors import InputError
from recprism.files import read_json, write_json
from recprism.jobs.watchdog import repeat

log = logging.getLogger(__name__)
_RESOURCES = ("runtime", "mem_mb")
_START_UP_SECONDS = 120


def exhausted(log_path: str) -> dict[str, int]:
    """The most minutes (`runtime`) and megabytes (`mem_mb`) that have proved too few for a job."""
    try:
        return read_json(_note_path(log_path))
    except InputError:
        return {}


def _note_path(log_path: str) -> Path:
    return Path(log_path).with_suffix(".exhausted")


class Attempt:
    """A job that the cluster kills cannot say why, so it keeps a note ready for that case.

    Near the end of its time, the note blames the time. Before that, it blames the memory.
    """

    def __init__(self, log_path: str, resources: Any) -> None:
        self._note = _note_path(log_path)
        self._given = {name: resources.get(name) for name in _RESOURCES}
        self._earlier = exhausted(log_path)
        self._started = time.monotonic()
        self._blamed: str | None = None
        self._is_watching = self._has_saved = False
        self._requeue_at: float | None = None

    def watch(self) -> None:
        self._is_watching = True
        if seconds := _seconds_left():
            self._requeue_at = time.monotonic() + seconds - min(120, seconds / 5)
        repeat(self._look, 1)

    def saved_progress(self, *_: object) -> None:
        """Only a job that gets further each time may return to the queue."""
        self._has_saved = True

    def end(self, error: Exception | None = None) -> None:
        was_watching, self._is_watching = self._is_watching, False
        if error is None:
            self._note.unlink(missing_ok=True)
        elif was_watching:
            is_memory = any(isinstance(each, MemoryError) for each in (error, error.__cause__))
            self._blame("mem_mb" if is_memory else None)

    def _look(self) -> None:
        if not self._is_watching:
            return
        now = time.monotonic()
        if self._requeue_at and now >= self._requeue_at and self._has_saved:
            self._requeue_at = None
            log.info("returning to the queue, to go on from the last checkpoint")
            _slurm("scontrol", "requeue", os.environ["SLURM_JOB_ID"])
        granted = 60 * (self._given["runtime"] or float("inf"))
        is_late = now - self._started >= 0.9 * granted - _START_UP_SECONDS
        if (blamed := "runtime" if is_late else "mem_mb") != self._blamed:
            self._blame(blamed)

    def _blame(self, name: str | None) -> None:
        self._blamed = name
        found = {name: self._given[name]} if name and self._given[name] else {}
        with suppress(OSError):
            write_json(self._note, self._earlier | found)


def _seconds_left() -> int | None:
    """Until SLURM's time limit, which squeue gives as [[days-]hours:]minutes:seconds."""
    if "SLURM_JOB_ID" not in os.environ:
        return None
    left = _slurm("squeue", "--noheader", "--format=%L", f"--jobs={os.environ['SLURM_JOB_ID']}")
    parts = left.replace("-", ":").split(":")
    if not all(part.isdecimal() for part in parts):
        return None
    return sum(int(n) * unit for n, unit in zip(parts[::-1], (1, 60, 3600, 86400), strict=False))


def _slurm(*command: str) -> str:
    """If SLURM refuses, the job meets its time limit and Snakemake submits it again."""
    try:
        return subprocess.check_output(command, text=True, timeout=60).strip()
    except (OSError, subprocess.SubprocessError) as error:
        log.info("%s", error)
        return ""
