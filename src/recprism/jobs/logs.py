"""A job's log: how the job writes it, and what the commands read from it."""

import logging
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self

STARTED, FINISHED, UNCHANGED = "job started in run", "job finished", "job unchanged"
FAILED, NOTE = "job failed:", "note:"
_TIME = r"\d{4}-\d\d-\d\d [\d:,]+"


def start_log(path: str, run_id: str) -> None:
    """The library's warnings are notes for the user, which also go to Snakemake's console."""
    to_file, to_console = logging.FileHandler(path, "w", "utf-8"), logging.StreamHandler(sys.stderr)
    to_file.setFormatter(_Formatter("%(asctime)s %(message)s"))
    to_console.addFilter(_is_note)
    logging.basicConfig(handlers=[to_file, to_console], format="%(message)s", force=True)
    logging.getLogger("recprism").setLevel(logging.INFO)
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # on a full disk, its tracebacks would bury the cause
    logging.getLogger(__name__).info("%s %s", STARTED, run_id)


def _is_note(record: logging.LogRecord) -> bool:
    return record.levelno == logging.WARNING and record.name.startswith("recprism")


class _Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        if _is_note(record):
            record.message = f"{NOTE} {record.message}"
        return super().formatMessage(record)


@dataclass(frozen=True)
class JobLog:
    entries: list[str]

    @classmethod
    def read(cls, path: str | Path) -> Self:
        try:
            text = Path(path).read_text(encoding="utf-8", errors="replace")
        except OSError:
            return cls([])
        return cls([entry.strip() for entry in re.split(f"^{_TIME} ", text, flags=re.M)[1:]])

    @property
    def run_id(self) -> str | None:
        return next(iter(self._after(STARTED)), None)

    @property
    def has_worked(self) -> bool:
        return FINISHED in self.entries

    @property
    def has_ended(self) -> bool:
        return self.has_worked or UNCHANGED in self.entries or self.failure is not None

    @property
    def failure(self) -> str | None:
        return next(iter(self._after(FAILED)), None)

    @property
    def notes(self) -> list[str]:
        return self._after(NOTE)

    @property
    def search_progress(self) -> str:
        """Such as `12 of 50; best ndcg@100 0.3127; about 0:41:05 left`."""
        found = (re.fullmatch(r"(\d+ of \d+) \w+(.*)", entry) for entry in self._after("trial"))
        return next(("".join(match.groups()) for match in reversed(list(found)) if match), "")

    def _after(self, opening: str) -> list[str]:
        return [e.removeprefix(opening).strip() for e in self.entries if e.startswith(opening)]
