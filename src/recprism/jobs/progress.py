"""Where each run of a study stands, from the jobs still to be done and their logs."""

from dataclasses import dataclass

from recprism.jobs.logs import JobLog
from recprism.jobs.plan import PlannedJob

_ACTIVITY = {"tune": "tuning", "fit": "fitting"}


@dataclass(frozen=True)
class Progress:
    state: str
    detail: str = ""


def run_progress(
    run: tuple[str, str, int], pending: list[PlannedJob], is_running: bool
) -> Progress:
    """`pending` holds the study's jobs that are not up to date."""
    dataset, model, seed = map(str, run)
    own = [job for job in pending if job.wildcards == [dataset, model, seed]]
    if not own:
        return Progress("finished")
    shared = [job for job in pending if job.wildcards in ([dataset], [dataset, seed])]
    for job in [*shared, *own]:
        if cause := JobLog.read(job.log).failure:
            return Progress("failed", f"{job.rule}: {cause.splitlines()[0]}")
    for job in own:
        if (log := JobLog.read(job.log)).entries and not log.has_ended:
            activity = _ACTIVITY.get(job.rule, "scoring")
            if is_running:
                return Progress(activity, log.search_progress)
            return Progress("stopped", f"while {activity} {log.search_progress}".strip())
    return Progress("waiting")
