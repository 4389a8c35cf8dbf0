"""A study's folder, in which one run at a time may work."""

import errno
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout

from recprism.errors import InputError

if TYPE_CHECKING:
    from recprism.reading.settings import FileSettings

_NO_FLOCK = {errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.EINVAL}


def study_folder(name: str) -> str:
    return f"results/{name}"


def sparing(table: FileSettings | None, sheets: dict[str, str], folder: str) -> dict[str, str]:
    """The study's CSV files by name, none of them the `table` that it takes its settings from."""
    if table is None:
        return sheets
    path = Path(table.path).resolve()
    if path == Path(sheets["hyperparameters"]).resolve():
        return sheets | {"hyperparameters": f"{folder}/hyperparameters.new.csv"}
    rewritten = [Path(each).resolve() for each in (*sheets.values(), f"{folder}/tables")]
    if any(map(path.is_relative_to, rewritten)):
        raise InputError(f"tuning.table: the study would rewrite {table.path}. Name a copy of it.")
    return sheets


def claim(folder: Path, run_id: str) -> BaseFileLock:
    """Lock the folder and sweep up after killed jobs. The lock ends with this process."""
    try:
        lock = _acquire(folder, timeout=1)
    except Timeout as refusal:
        message = f"{folder}: another run is working on this study."
        if refusal.lock_file.endswith(".holder"):
            message += f" If that run has died on another machine, delete {refusal.lock_file}."
        raise InputError(message) from None
    for scratch in folder.rglob(".partial-*"):
        scratch.unlink(missing_ok=True)
    (folder / ".latest-run").write_text(run_id)
    return lock


def is_claimed(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    try:
        _acquire(folder, timeout=0).release()
    except Timeout:
        return True
    return False


def latest_run(folder: Path) -> str | None:
    """The id of the run that claimed the folder last, unless that cannot be read just now."""
    try:
        return (folder / ".latest-run").read_text() or None
    except OSError:
        return None


def _acquire(folder: Path, timeout: float) -> BaseFileLock:
    lock: BaseFileLock = FileLock(folder / ".lock", thread_local=False, fallback_to_soft=False)
    try:
        lock.acquire(timeout)
    except OSError as error:
        if error.errno not in _NO_FLOCK:
            raise
        # As on some NFS mounts. This lock is a file that names its holder's machine and process.
        lock = SoftFileLock(folder / ".holder", thread_local=False)
        lock.acquire(max(timeout, 0.2))
    return lock
