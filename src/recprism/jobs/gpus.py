"""Sharing one machine's GPUs among the jobs that run on it, within their memory."""

import logging
import os
import subprocess
import tempfile
import time
from pathlib import Path

from filelock import FileLock

from recprism.jobs.watchdog import is_alive

log = logging.getLogger(__name__)
_VISIBLE = "CUDA_VISIBLE_DEVICES"


def take_gpu(megabytes: int) -> None:
    """Wait until a GPU has this much room, and show torch no other. Does nothing without GPUs.

    A share ends with its process. A job that no GPU could hold gets one to itself.
    """
    folder = Path(tempfile.gettempdir(), f"recprism-gpus-{os.getuid()}")
    has_waited = False
    while gpus := _visible_gpus():
        with FileLock(folder / "lock"):
            taken = _shares(folder)
            room = {
                gpu: min(free, total - taken.get(gpu, 0)) for gpu, (total, free) in gpus.items()
            }
            usable = [gpu for gpu in gpus if room[gpu] >= megabytes or gpu not in taken]
            if usable:
                chosen = max(usable, key=room.__getitem__)
                (folder / f"{os.getpid()}.share").write_text(f"{chosen} {megabytes}")
                os.environ[_VISIBLE] = chosen
                log.info("took %d MB of %s", megabytes, chosen)
                return
        if not has_waited:
            log.info("waiting for %d MB on a GPU", megabytes)
        has_waited = True
        time.sleep(1)


def _visible_gpus() -> dict[str, tuple[int, int]]:
    """Each GPU's total and free megabytes, by its UUID."""
    query = ["--query-gpu=index,uuid,memory.total,memory.free", "--format=csv,noheader,nounits"]
    try:
        listed = subprocess.check_output(["nvidia-smi", *query], text=True)
    except OSError, subprocess.CalledProcessError:
        return {}
    allowed = os.environ[_VISIBLE].split(",") if _VISIBLE in os.environ else None
    rows = (line.split(", ") for line in listed.splitlines())
    return {
        uuid: (int(total), int(free))
        for index, uuid, total, free in rows
        if total.isdecimal() and (allowed is None or index in allowed or uuid in allowed)
    }


def _shares(folder: Path) -> dict[str, int]:
    """The megabytes of each GPU that living jobs have taken."""
    taken: dict[str, int] = {}
    for share in folder.glob("*.share"):
        if is_alive(int(share.stem)):
            gpu, megabytes = share.read_text().split()
            taken[gpu] = taken.get(gpu, 0) + int(megabytes)
        else:
            share.unlink()
    return taken
