"""Ending a process that has outlived its purpose, before it can overwrite a later run's files."""

import os
import threading
import time
from collections.abc import Callable

import psutil

SNAKEMAKE_PID = "RECPRISM_SNAKEMAKE_PID"
COMMAND_PID = "RECPRISM_COMMAND_PID"


def repeat(action: Callable[[], object], seconds: float) -> None:
    """Call `action` now, and then at this interval for as long as the process lives."""

    def loop() -> None:
        while True:
            time.sleep(seconds)
            action()

    action()
    threading.Thread(target=loop, daemon=True).start()


def exit_when(condition: Callable[[], bool], seconds: float) -> None:
    """Files are replaced whole, so the process may end at any moment."""
    repeat(lambda: condition() and os._exit(1), seconds)


def exit_with_parent(variable: str) -> None:
    """End when the process ends whose id is in this environment variable, even by SIGKILL."""
    if pid := os.environ.pop(variable, None):
        exit_when(lambda: not is_alive(int(pid)), 0.1)


def is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
