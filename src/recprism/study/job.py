"""The frame around each workflow script: its files, its log, its record and its errors."""

import json
import logging
import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from recprism.errors import InputError
from recprism.files import write_json


@dataclass(frozen=True)
class Job:
    """A rule's named files, and the settings whose change reruns it."""

    input: dict[str, Path]
    output: dict[str, Path]
    settings: dict[str, Any]
    threads: int
    device: str


@contextmanager
def running_job() -> Iterator[Job]:
    """Give the job that the command line describes; on failure, print the cause and exit."""
    settings, files, log, threads, device = sys.argv[1:]
    named = {
        side: {name: Path(path) for name, path in paths.items()}
        for side, paths in json.loads(files).items()
    }
    job = Job(named["input"], named["output"], json.loads(settings), int(threads), device)
    started = time.perf_counter()
    try:
        logging.basicConfig(filename=log, format="%(asctime)s %(message)s", encoding="utf-8")
        logging.getLogger("recprism").setLevel(logging.INFO)
        logging.captureWarnings(True)
        yield job
        _record(job, Path(log).with_suffix(".json"), time.perf_counter() - started)
    except Exception as error:
        expected = isinstance(error, InputError | OSError)
        cause = f"Error: {error}" if expected else traceback.format_exc()
        logging.error(cause)
        sys.exit(cause)


def _record(job: Job, path: Path, seconds: float) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    write_json(
        path,
        {
            "rule": Path(sys.argv[0]).stem,
            "outputs": [str(output) for output in job.output.values()],
            "settings": job.settings,
            "seconds": round(seconds, 2),
            "peak_memory_mb": round(peak / (2**20 if sys.platform == "darwin" else 2**10)),
        },
    )
