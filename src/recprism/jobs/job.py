"""The frame around each workflow script: its files, its log, its record and its errors."""

import logging
import os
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
from recprism.files import digest, write_json
from recprism.jobs import logs, records, watchdog
from recprism.jobs.attempts import Attempt
from recprism.jobs.folder import latest_run
from recprism.jobs.gpus import take_gpu
from recprism.jobs.invocation import Invocation

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """A rule's named files and its params."""

    input: dict[str, Path]
    output: dict[str, Path]
    settings: dict[str, Any]
    """The param `settings`. A change in it reruns the job; a change in another param does not."""
    params: dict[str, Any]
    threads: int
    identity: str
    """A digest of the job's settings, code and inputs."""
    attempt: Attempt


@contextmanager
def running_job(snakemake: Any) -> Iterator[Job]:
    """Give a script its job, and record the job when the script is done.

    If the settings, code and files are as the last record has them, the script ends here.
    If the job fails, the script ends with the cause.
    """
    params, log_path = dict(snakemake.params.items()), snakemake.log[0]
    folder = _study_folder(log_path)
    rule = Path(log_path).relative_to(folder / "logs").parts[0].removesuffix(".log")
    invocation = Invocation.inherited() or Invocation.begin(on_cluster=False, owns_folder=False)
    _stay_with(invocation, folder)
    _prepare_process(snakemake.threads)
    attempt, started = Attempt(log_path, snakemake.resources), time.perf_counter()
    try:
        logs.start_log(log_path, invocation.id)
        settings = records.recorded_settings(params.pop("settings"), params.pop("code"))
        inputs = [path for path in snakemake.input if path != snakemake.input.trigger]
        basis = {"settings": settings, "inputs": records.checksums(folder, inputs)}
        if not invocation.is_forced and _is_unchanged(basis, folder, log_path, snakemake.output):
            log.info(logs.UNCHANGED)
            sys.exit()
        if invocation.on_cluster:
            attempt.watch()
        elif megabytes := snakemake.resources.get("gpu_mem_mb"):
            take_gpu(megabytes)
        files = _named(snakemake.input), _named(snakemake.output)
        yield Job(*files, settings, params, snakemake.threads, digest(basis), attempt)
        record = basis | {
            "outputs": records.checksums(folder, snakemake.output),
            "format": records.FORMAT_VERSION,
            "rule": rule,
            "seconds": round(time.perf_counter() - started, 2),
            "peak_memory_mb": _peak_memory_mb(),
        }
        write_json(records.record_path(log_path), record)
        attempt.end()
        log.info(logs.FINISHED)
    except Exception as error:
        attempt.end(error)
        expected = isinstance(error, InputError | OSError)
        cause = str(error) if expected else f"{error!r}\n{traceback.format_exc()}"
        log.error("%s %s", logs.FAILED, cause)
        sys.exit(f"\nError in {' '.join([rule, *snakemake.wildcards])}: {cause}\n")


def _study_folder(log_path: str) -> Path:
    return Path(*Path(log_path).parts[:2])


def _stay_with(invocation: Invocation, folder: Path) -> None:
    """End if Snakemake is killed, or if a later run takes over while a cluster keeps this job."""
    watchdog.exit_with_parent(watchdog.SNAKEMAKE_PID)
    if invocation.on_cluster and latest_run(folder) == invocation.id:
        watchdog.exit_when(lambda: latest_run(folder) not in (invocation.id, None), 1)


def _prepare_process(threads: int) -> None:
    os.environ["NUMBA_NUM_THREADS"] = str(threads)  # Snakemake limits only BLAS and OpenMP
    # The scripts' names must not hide a user's module, such as a plug-in in `fit.py`.
    sys.path[:] = [path for path in sys.path if not path.endswith("workflow/scripts")]
    sys.path.append(str(Path.cwd()))


def _is_unchanged(basis: dict[str, Any], folder: Path, log_path: str, outputs: list[str]) -> bool:
    record = records.read_record(records.record_path(log_path))
    if record is None or any(record[key] != value for key, value in basis.items()):
        return False
    return record["outputs"] == records.checksums(folder, outputs)


def _named(files: Any) -> dict[str, Path]:
    return {name: Path(path) for name, path in files.items() if isinstance(path, str)}


def _peak_memory_mb() -> int:
    if sys.platform == "darwin":
        return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20)
    # On Linux, getrusage would count the memory of Snakemake, from which the job was forked.
    kilobytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return round(int(kilobytes) / 2**10)
