"""How a study's results came about: its config, data, software and jobs."""

import platform
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from recprism.jobs import records
from recprism.jobs.checksums import file_checksum
from recprism.models import storage
from recprism.tuning import journal


def provenance(
    config: dict[str, Any], sources: list[str], folder: Path, results: list[str]
) -> dict[str, Any]:
    """`sources` are the raw files; `results` are the runs' files, by path from `folder`."""
    packages = {package.name: package.version for package in distributions()}
    return {
        "config": config,
        "inputs": {path: file_checksum(Path(path)) for path in sources if Path(path).exists()},
        "packages": {"python": platform.python_version()} | dict(sorted(packages.items())),
        "formats": {
            "model": storage.FORMAT_VERSION,
            "journal": journal.FORMAT_VERSION,
            "record": records.FORMAT_VERSION,
        },
        "jobs": [
            {key: record[key] for key in ("rule", "seconds", "peak_memory_mb")}
            | {"outputs": list(record["outputs"])}
            for record in _jobs_behind(folder, results)
        ],
    }


def _jobs_behind(folder: Path, results: Iterable[str]) -> list[dict[str, Any]]:
    """The records that lead to these files, and none of a model or seed that was removed."""
    known = records.all_records(folder)
    maker = {path: record for record in known for path in record["outputs"]}
    found, pending = {}, list(results)
    while pending:
        record = maker.get(pending.pop())
        if record and min(record["outputs"]) not in found:
            found[min(record["outputs"])] = record
            pending += record["inputs"]
    return [found[first_output] for first_output in sorted(found)]
