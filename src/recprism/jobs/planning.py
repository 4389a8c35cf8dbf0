"""Which jobs have to run. Their records decide that, and a trigger file tells Snakemake.

Snakemake's own memory lies in .snakemake, is lost when results are copied, and goes by file times.
So every job gets one more input, the trigger, which is written anew whenever a run is planned.
A job that is up to date takes it as `ancient`. For any other it is a newer input.
"""

import os
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from recprism.files import write_text
from recprism.jobs.plan import Plan, PlannedJob
from recprism.jobs.records import all_records, changes, read_record, record_path


class Planner:
    def __init__(self, folder: str, run_id: str, *, is_beside_a_run: bool) -> None:
        """Beside a run that is working, the planner changes no file that the run can see."""
        self.folder, self.run_id, self._is_beside_a_run = Path(folder), run_id, is_beside_a_run
        self.trigger = trigger_path(folder) + (".beside" if is_beside_a_run else "")
        self._jobs: dict[str, PlannedJob] = {}
        if not is_beside_a_run:
            _order_file_times(self.folder)
        write_text(Path(self.trigger), run_id)

    def is_outdated(
        self, title: str, log: str, outputs: list[str], settings: dict[str, Any]
    ) -> bool:
        """Whether the job's settings, code or files differ from those of its last run."""
        if title not in self._jobs:
            self._jobs[title] = job = self._examine(title, log, outputs, settings)
            if job.is_outdated and not (self._is_beside_a_run and not job.is_summary):
                self._date_before_trigger(outputs)
        return self._jobs[title].is_outdated

    def plan(self) -> Plan:
        """The jobs that Snakemake has asked about."""
        return Plan(str(self.folder.absolute()), self.run_id, list(self._jobs.values()))

    def delete_old_summaries(self) -> None:
        """Lest they pass for new beside new numbers, or after a run that failed."""
        for job in self.plan().pending:
            for path in map(Path, job.outputs if job.is_summary else ()):
                shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)

    def _examine(
        self, title: str, log: str, outputs: list[str], settings: dict[str, Any]
    ) -> PlannedJob:
        log = str(Path(log).absolute())
        missing = [path for path in outputs if not Path(path).exists()]
        if missing == outputs or not (record := read_record(record_path(log))):
            return PlannedJob(title, log, [], outputs, changed=None)
        changed = list(changes(record, self.folder, settings)) or missing
        inputs = [os.path.normpath(self.folder / name) for name in record["inputs"]]
        return PlannedJob(title, log, inputs, outputs, changed)

    def _date_before_trigger(self, outputs: list[str]) -> None:
        """Files from a machine whose clock runs ahead would look newer than the trigger."""
        limit = Path(self.trigger).stat().st_mtime - 2
        for output in map(Path, outputs):
            for path in (output, *output.glob("*")):
                with suppress(OSError):
                    if path.stat().st_mtime >= limit + 2:
                        os.utime(path, (limit, limit))


def trigger_path(folder: str) -> str:
    return f".snakemake/triggers/{Path(folder).name}"


def _order_file_times(folder: Path) -> None:
    """Date no output before its inputs, as `cp -r` and git do: Snakemake would start its job."""
    maker = {name: record for record in all_records(folder) for name in record["outputs"]}

    @cache
    def ordered_time(name: str) -> int:
        path = folder / name
        if name not in maker or name.startswith("..") or not path.exists():
            return 0
        earliest = max(map(ordered_time, maker[name]["inputs"]), default=0)
        # Snakemake dates a folder that is an output by a file within it.
        stamp = path.with_name(".snakemake_timestamp")
        times = []
        for dated in (path, stamp) if stamp.exists() else (path,):
            if dated.stat().st_mtime_ns < earliest:
                with suppress(OSError):
                    os.utime(dated, ns=(earliest, earliest))
            times.append(dated.stat().st_mtime_ns)
        return max(times)

    for name in maker:
        ordered_time(name)
