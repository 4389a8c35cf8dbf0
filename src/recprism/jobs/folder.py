"""A study's folder, in which one run at a time may work."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from recprism.errors import InputError


def study_folder(name: str) -> str:
    return f"results/{name}"


def claim(folder: Path) -> BaseFileLock:
    """Lock the folder and sweep up after killed jobs. The lock ends with this process."""
    lock = _lock(folder)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        raise InputError(f"{folder}: another run is working on this study.") from None
    for scratch in folder.rglob(".partial-*"):
        scratch.unlink()
    return lock


def is_claimed(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    try:
        with _lock(folder).acquire(blocking=False):
            return False
    except Timeout:
        return True


def _lock(folder: Path) -> BaseFileLock:
    return FileLock(folder / ".lock")
