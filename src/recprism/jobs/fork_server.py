"""A process that imports the large libraries once, and forks itself for each job of a run.

A fork takes the streams, environment and folder of the script that `warm_start` holds waiting, and
runs that script from its first line. It imports RecPrism and plug-ins afresh, as any job does.
"""

import gc
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

ADDRESS, PREFIX = "RECPRISM_FORK_SERVER", "RECPRISM_FORK_SERVER_PREFIX"
"""The environment variables that name the server's socket and its installation of Python."""
STREAMS = [0, 1, 2]
LEAST_JOBS = 10
"""Fewer would not repay the server's own imports."""

_LIBRARIES = (
    *(
        "snakemake.script",
        "psutil",
        "pydantic.main",
        "pandas",
        "pyarrow.parquet",
        "pyarrow.dataset",
    ),
    *("scipy.sparse", "sklearn.utils.extmath", "lightgbm", "torch"),
)
_THREAD_LIMITS = ("OMP", "GOTO", "OPENBLAS", "MKL", "NUMEXPR")


@cache  # which also keeps the folder and the pipe for as long as this process lives
def start() -> tuple[tempfile.TemporaryDirectory[str], subprocess.Popen[bytes]] | None:
    """Start a server for this process's jobs. Only on Linux is it safe to fork these libraries."""
    if sys.platform != "linux":
        return None
    folder = tempfile.TemporaryDirectory(prefix="recprism-")  # which no other user can enter
    address = str(Path(folder.name, "socket"))
    server = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, address],
        env=os.environ | {f"{name}_NUM_THREADS": "1" for name in _THREAD_LIMITS},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    os.environ.update({ADDRESS: address, PREFIX: sys.prefix})
    return folder, server


def _fork_for_each_job(address: str) -> socket.socket:
    """Returns in each fork. The server ends when its input closes, which is with its parent."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that ended forks leave no zombies
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
            connection, _ = listener.accept()
            if os.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return connection
            connection.close()
    os._exit(0)


def _take_place_of_script(connection: socket.socket) -> None:
    for stream, received in zip(
        STREAMS, socket.recv_fds(connection, 1, len(STREAMS))[1], strict=True
    ):
        os.dup2(received, stream)
        os.close(received)
    request = json.loads(connection.makefile("rb").readline())
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    sys.argv, sys.path[:], tempfile.tempdir = request["arguments"], request["path"], None
    # A plug-in that draws from a global generator must not get the same numbers in every job.
    import_module("numpy.random").seed()
    import_module("torch").default_generator.seed()
    threading.Thread(target=_exit_when_closed, args=[connection], daemon=True).start()


def _exit_when_closed(connection: socket.socket) -> None:
    """Whoever ends the waiting script means to end the job."""
    with suppress(OSError):
        connection.recv(1)
    os._exit(1)


def _run_script(connection: socket.socket) -> None:
    has_succeeded = False
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
        has_succeeded = True
    except SystemExit as ending:
        has_succeeded = not ending.code
        raise
    finally:
        connection.sendall(b"0" if has_succeeded else b"1")


if __name__ == "__main__":
    gc.disable()
    for library in _LIBRARIES:
        import_module(library)
    gc.freeze()  # a collection in a fork would otherwise touch, and so copy, all that memory
    gc.enable()
    job = _fork_for_each_job(sys.argv[1])
    _take_place_of_script(job)
    _run_script(job)
