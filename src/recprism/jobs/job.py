"""The frame around each workflow script: its files, its log, its record and its errors."""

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
from recprism.files import read_json, write_json
from recprism.jobs.records import FORMAT_VERSION, checksums, record_path

STARTED, FINISHED, FAILED = "job started", "job finished", "job failed:"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """A rule's named files and its settings."""

    input: dict[str, Path]
    output: dict[str, Path]
    settings: dict[str, Any]
    threads: int
    device: str


@contextmanager
def running_job() -> Iterator[Job]:
    """Give the job that the command line describes; on failure, print the cause and exit.

    The arguments are the file in which the workflow wrote the job's order, and its threads.
    """
    order, threads = read_json(Path(sys.argv[1])), int(sys.argv[2])
    folder, started = Path(order["folder"]), time.perf_counter()
    inputs, outputs = (
        {name: Path(path) for name, path in order["named"][side].items()}
        for side in ("input", "output")
    )
    try:
        _start_log(order["log"])
        record = {"settings": order["tracked"], "inputs": checksums(folder, order["inputs"])}
        yield Job(inputs, outputs, order["tracked"] | order["untracked"], threads, order["device"])
        record |= {
            "outputs": checksums(folder, order["outputs"]),
            "format": FORMAT_VERSION,
            "rule": Path(sys.argv[0]).stem,
            "seconds": round(time.perf_counter() - started, 2),
            "peak_memory_mb": _peak_memory_mb(),
        }
        write_json(record_path(order["log"]), record)
        log.info(FINISHED)
    except Exception as error:
        expected = isinstance(error, InputError | OSError)
        cause = str(error) if expected else f"{error!r}\n{traceback.format_exc()}"
        log.error("%s %s", FAILED, cause)
        sys.exit(f"\nError in {order['title']}: {cause}\n")


def _start_log(path: str) -> None:
    logging.basicConfig(
        filename=path, filemode="w", format="%(asctime)s %(message)s", encoding="utf-8"
    )
    logging.getLogger("recprism").setLevel(logging.INFO)
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # on a full disk, its tracebacks would bury the cause
    log.info(STARTED)


def _peak_memory_mb() -> int:
    if sys.platform == "darwin":
        return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20)
    # On Linux, getrusage would count the memory of Snakemake, from which the job was forked.
    kilobytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return round(int(kilobytes) / 2**10)
