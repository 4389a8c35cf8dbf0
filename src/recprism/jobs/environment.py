"""What the processes that Snakemake starts for its jobs inherit from it."""

import os
import shlex
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from recprism.bundle import lone_package
from recprism.files import digest
from recprism.jobs import watchdog


@cache
def prepare_environment() -> None:
    watchdog.exit_with_parent(watchdog.COMMAND_PID)
    os.environ[watchdog.SNAKEMAKE_PID] = str(os.getpid())
    # A conda environment holds the libraries, and takes RecPrism from this installation.
    paths = [os.environ.get("PYTHONPATH"), str(lone_package(Path(".snakemake/packages")))]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    if shlex.quote(sys.executable) != sys.executable:
        sys.executable = _python_without_spaces()


def _python_without_spaces() -> str:
    """Snakemake puts Python's path into a script's shell command without quotes."""
    link = Path(".snakemake/packages", digest(sys.prefix))
    with suppress(FileExistsError):
        link.symlink_to(sys.prefix)
    return str(link / os.path.relpath(sys.executable, sys.prefix))
