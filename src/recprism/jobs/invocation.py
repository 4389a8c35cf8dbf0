"""One start of the workflow, as its jobs know it, on this machine or on a cluster's nodes."""

import os
import platform
import re
import sys
from dataclasses import dataclass
from typing import Self
from uuid import uuid4

VARIABLE = "RECPRISM_INVOCATION"
_FIRST_PROCESS = "RECPRISM_FIRST_PROCESS"
FORCING = re.compile(r"--force(all|run(=.*)?)?|-[nkpq]*[fFR].*")


@dataclass(frozen=True)
class Invocation:
    id: str
    is_forced: bool
    """Whether Snakemake was told to force jobs, so that none may keep its outputs."""
    on_cluster: bool
    owns_folder: bool
    """False when it only summarises the finished runs, perhaps beside a run that is working."""

    @staticmethod
    def is_new() -> bool:
        """Whether the user started this process, and not an invocation's executor."""
        return VARIABLE not in os.environ or os.environ.get(_FIRST_PROCESS) == _this_process()

    @classmethod
    def begin(cls, *, on_cluster: bool, owns_folder: bool) -> Self:
        """A new invocation, which all processes started from now on inherit."""
        if os.environ.get(_FIRST_PROCESS) == _this_process() and (begun := cls.inherited()):
            return begun  # one workflow may use several studies as modules
        os.environ[_FIRST_PROCESS] = _this_process()
        is_forced = any(map(FORCING.fullmatch, sys.argv[1:]))
        run_id, flags = uuid4().hex[:12], (is_forced, on_cluster, owns_folder)
        os.environ[VARIABLE] = "-".join([run_id, *(str(int(flag)) for flag in flags)])
        return cls(run_id, *flags)

    @classmethod
    def inherited(cls) -> Self | None:
        if VARIABLE not in os.environ:
            return None
        run_id, *flags = os.environ[VARIABLE].split("-")
        return cls(run_id, *(flag == "1" for flag in flags))


def _this_process() -> str:
    return f"{platform.node()}:{os.getpid()}"
