"""The finished trials of one search, kept on disk so that no trial is run twice."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from scipy.sparse import csr_array

from recprism.files import check_format, digest, read_json, reading, write_json
from recprism.models.base import matrix_digest
from recprism.tuning.trial import Trial

FORMAT_VERSION = 1


def journal_path(folder: Path, search: dict[str, Any], *matrices: csr_array) -> Path:
    """Named by all that decides a trial, so that a changed search never meets old trials.

    The budget is left out: a larger one continues the same journal.
    """
    protocol = {key: value for key, value in search["tuning"].items() if key != "trials"}
    data = [matrix_digest(matrix) for matrix in matrices]
    return folder / f"{digest([search | {'tuning': protocol}, data])}.json"


def read_journal(path: Path | None) -> list[Trial]:
    if path is None or not path.exists():
        return []
    content = read_json(path)
    with reading(path):
        check_format(path, content["format"], FORMAT_VERSION)
        if content["checksum"] != digest(content["trials"]):
            raise ValueError("its checksum does not match")
        return [Trial(**fields) for fields in content["trials"]]


def write_journal(path: Path, trials: list[Trial]) -> None:
    records = [asdict(trial) for trial in trials]
    write_json(path, {"format": FORMAT_VERSION, "checksum": digest(records), "trials": records})
