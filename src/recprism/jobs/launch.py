"""Calling Snakemake on the bundled workflow, for the commands that do."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from recprism.bundle import BUNDLE
from recprism.errors import InputError
from recprism.jobs.plan import PLAN_FILE, Plan
from recprism.jobs.watchdog import COMMAND_PID

SNAKEMAKE = [
    *(sys.executable, "-P", "-m", "snakemake"),
    *("--snakefile", str(BUNDLE / "Snakefile")),
    *("--workflow-profile", str(BUNDLE / "profiles/default")),
]
_LINES_OF_A_FAILURE = 20


@dataclass(frozen=True)
class Launch:
    """Snakemake at work, with its output going to a log."""

    process: subprocess.Popen[bytes]
    log: Path
    _plan_file: Path

    def plan(self) -> Plan:
        return Plan.read(self._plan_file)

    def failure(self) -> str:
        """Why Snakemake failed, where no job did."""
        lines = self.log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
        return self.plan().error or "\n".join(["Snakemake:", *lines[-_LINES_OF_A_FAILURE:]])


@contextmanager
def launched(arguments: list[str]) -> Iterator[Launch]:
    log = Path(f".snakemake/log/{datetime.now():%Y-%m-%dT%H%M%S.%f}.recprism.log")
    log.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="recprism-") as folder, log.open("wb") as output:
        plan_file = Path(folder, "plan.json")
        environment = os.environ | {PLAN_FILE: str(plan_file), COMMAND_PID: str(os.getpid())}
        command = [*SNAKEMAKE, *arguments]
        with subprocess.Popen(command, env=environment, stdout=output, stderr=output) as process:
            try:
                yield Launch(process, log, plan_file)
            except BaseException:
                process.terminate()
                raise


def dry_run(arguments: list[str]) -> Plan:
    with launched([*arguments, "--dry-run"]) as launch:
        if launch.process.wait():
            raise InputError(launch.failure())
        launch.log.unlink()
        return launch.plan()
