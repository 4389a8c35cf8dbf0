"""The finished trials of one search, kept on disk so that no trial is run twice."""

from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from recprism.files import check_format, digest, read_json, reading, write_json
from recprism.tuning.trial import Trial

# Format 2 added each trial's device, precision and used settings.
FORMAT_VERSION = 2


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
    header = {"format": FORMAT_VERSION, "release": version("recprism"), "checksum": digest(records)}
    write_json(path, header | {"trials": records})


def is_of_this_release(path: Path) -> bool:
    content = read_json(path)
    return isinstance(content, dict) and content.get("release") == version("recprism")
