"""Where each run of a study stands, from the jobs still to be done and their logs."""

import re
from dataclasses import dataclass
from pathlib import Path

from recprism.jobs.job import FAILED, FINISHED

_ACTIVITY = {"tune": "tuning", "fit": "fitting"}


@dataclass(frozen=True)
class Progress:
    state: str
    detail: str = ""


def run_progress(
    folder: Path, run: tuple[str, str, int], pending: set[str], is_running: bool
) -> Progress:
    """`pending` holds the titles of the study's jobs that are not up to date."""
    dataset, model, seed = run
    own = [
        f"{rule} {dataset} {model} {seed}"
        for rule in ("tune", "fit", "effectiveness", "measures", "facets")
    ]
    if pending.isdisjoint(own):
        return Progress("finished")
    shared = [f"{rule} {dataset}" for rule in ("load", "filter", "tags")]
    shared += [f"{rule} {dataset} {seed}" for rule in ("split", "factors")]
    logs = {title: _log(folder, title) for title in [*shared, *own] if title in pending}
    for title, log in logs.items():
        if cause := re.search(f"{FAILED} (.*)", log):
            return Progress("failed", f"{title.split()[0]}: {cause[1]}")
    for title in own:
        if (log := logs.get(title, "")) and FINISHED not in log:
            activity = _ACTIVITY.get(title.split()[0], "scoring")
            trials = re.findall(r"trial (\d+ of \d+) \w+(.*)", log)
            detail = "".join(trials[-1]) if trials else ""
            if is_running:
                return Progress(activity, detail)
            return Progress("stopped", f"while {activity} {detail}".strip())
    return Progress("waiting")


def _log(folder: Path, title: str) -> str:
    path = folder / "logs" / f"{title.replace(' ', '/')}.log"
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
