"""What a run has to do: the form in which the workflow tells the `recprism` commands."""

import os
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from recprism.files import read_json, write_json

PLAN_FILE = "RECPRISM_PLAN_FILE"
"""The environment variable in which a command asks for the plan."""


@dataclass(frozen=True)
class PlannedJob:
    title: str
    """The rule and its wildcards, such as `fit shop puresvd 41`."""
    log: str
    inputs: list[str]
    """Those of its last run."""
    outputs: list[str]
    changed: list[str] | None
    """The settings and files that differ from its last run. None without outputs or a record."""

    @property
    def rule(self) -> str:
        return self.title.split()[0]

    @property
    def wildcards(self) -> list[str]:
        return self.title.split()[1:]

    @property
    def is_summary(self) -> bool:
        return not self.wildcards

    @property
    def is_outdated(self) -> bool:
        return self.changed != []


@dataclass(frozen=True)
class Plan:
    folder: str = ""
    run_id: str = ""
    jobs: list[PlannedJob] = field(default_factory=list)
    has_started: bool = False
    error: str | None = None
    """The mistake that kept the run from being planned or from starting."""

    @property
    def pending(self) -> list[PlannedJob]:
        """The outdated jobs and those below them, which work only if their inputs change."""
        readers = defaultdict(list)
        for job in self.jobs:
            for path in job.inputs:
                readers[path].append(job)
                readers[os.path.dirname(path)].append(job)  # noqa: PTH120
        found = {job.title: job for job in self.jobs if job.is_outdated}
        unvisited = list(found.values())
        while unvisited:
            for job in (job for path in unvisited.pop().outputs for job in readers[path]):
                if job.title not in found:
                    found[job.title] = job
                    unvisited.append(job)
        return [job for job in self.jobs if job.title in found]

    def publish(self) -> None:
        """Hand the plan to the command that started Snakemake, if one did."""
        if path := os.environ.get(PLAN_FILE):
            write_json(Path(path), asdict(self))

    @classmethod
    def read(cls, path: Path) -> Self:
        """An empty plan while there is none."""
        if not path.exists():
            return cls()
        content = read_json(path)
        return cls(**content | {"jobs": [PlannedJob(**job) for job in content["jobs"]]})
