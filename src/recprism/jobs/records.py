"""Each job's record: what it ran with and what it made. Records decide what is outdated.

They lie beside the logs and hold no absolute path, so they travel with the results.
"""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from recprism.errors import InputError
from recprism.files import read_json
from recprism.jobs.checksums import file_checksum
from recprism.jobs.code_digests import job_digest

FORMAT_VERSION = 1
_KEYS = {"format", "rule", "settings", "inputs", "outputs", "seconds", "peak_memory_mb"}


def record_path(log: str | Path) -> Path:
    return Path(log).with_suffix(".json")


def read_record(path: Path) -> dict[str, Any] | None:
    """None if the record is missing or damaged: then it vouches for nothing."""
    try:
        record = read_json(path)
    except InputError:
        return None
    return record if isinstance(record, dict) and record.keys() >= _KEYS else None


def all_records(folder: Path) -> list[dict[str, Any]]:
    """Every record in a study's folder, those of removed models and seeds too."""
    return list(filter(None, map(read_record, (folder / "logs").rglob("*.json"))))


def recorded_settings(settings: dict[str, Any], code: dict[str, Any]) -> dict[str, Any]:
    """A job's settings and the digest of its code, as they come back from JSON."""
    return json.loads(json.dumps(settings | {"code": job_digest(**code)}, sort_keys=True))


def checksums(folder: Path, paths: Iterable[str | Path]) -> dict[str, str]:
    """The SHA-256 of each file, or each file in a folder, by its path from the study's folder."""
    files = (file for path in map(Path, paths) for file in (path, *path.rglob("*")))
    return {os.path.relpath(file, folder): file_checksum(file) for file in files if file.is_file()}


def changes(record: dict[str, Any], folder: Path, settings: dict[str, Any]) -> Iterator[str]:
    """All that is no longer as the record has it: settings, code, inputs and outputs."""
    yield from _differences(record["settings"], settings)
    for name, checksum in (record["inputs"] | record["outputs"]).items():
        path = Path(os.path.normpath(folder / name))
        if not path.exists() or file_checksum(path) != checksum:
            yield name


def _differences(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    for key in sorted(old.keys() | new.keys()):
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            yield from (f"{key}.{inner}" for inner in _differences(old[key], new[key]))
        elif key not in old or key not in new or old[key] != new[key]:
            yield key
