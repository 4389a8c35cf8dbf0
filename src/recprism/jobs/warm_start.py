"""Every script imports this first. It passes the job to the fork server, if one is ready.

The job then starts with its libraries loaded, which saves it seconds, and this process only waits
for its exit status. To stay quick, this module loads no other library.
"""

import json
import os
import socket
import sys
from pathlib import Path

from recprism.jobs.fork_server import ADDRESS, PREFIX, STREAMS


def _server_suits() -> bool:
    """Not under conda, whose libraries are others, nor with threads, which an import fixes."""
    is_same_python = Path(os.environ[PREFIX]).resolve() == Path(sys.prefix).resolve()
    return is_same_python and os.environ.get("OMP_NUM_THREADS") == "1"


def _hand_over(address: str) -> None:
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(address)
        except OSError:
            return  # the server is still importing, or could not start
        socket.send_fds(connection, [b"\n"], STREAMS)
        request = {
            "arguments": sys.argv,
            "environment": dict(os.environ),
            "folder": str(Path.cwd()),
            "path": sys.path,
        }
        connection.sendall(json.dumps(request).encode() + b"\n")
        status = connection.makefile().read()
    os._exit(int(status or 1))  # a job that was killed sends none


# The variable is removed, so that the job itself and its children run where they are.
if (_address := os.environ.pop(ADDRESS, None)) and _server_suits():
    _hand_over(_address)
