"""What `recprism run` prints: how the data was read, progress, failures and the results."""

import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from tqdm import tqdm

from recprism.commands.data_notes import DATA_RULES, describe_dataset
from recprism.errors import InputError
from recprism.jobs.launch import Launch, launched
from recprism.jobs.logs import JobLog
from recprism.jobs.plan import Plan, PlannedJob
from recprism.messages import shortened

_SECONDS_BETWEEN_LOOKS = 0.3
_SECONDS_BETWEEN_LINES = 20


def show_plan(plan: Plan) -> None:
    pending = plan.pending
    for job in pending:
        if job.changed:
            print(f"Outdated: {job.title} (changed: {shortened(', '.join(job.changed), 200)})")
    if not pending:
        print("Nothing to be done: the study is up to date.")
        return
    new = Counter(job.rule for job in pending if job.is_outdated)
    later = Counter(job.rule for job in pending if not job.is_outdated)
    print(f"To run: {_counted(new)}.")
    if later:
        print(f"To run if their inputs change: {_counted(later)}.")


def follow_run(arguments: list[str]) -> int:
    """Run Snakemake, tell what its jobs do, and return its exit status."""
    with launched(arguments) as launch:
        # Ctrl-C reaches Snakemake too, which first has to cancel its jobs.
        signal.signal(signal.SIGINT, lambda *_: tqdm.write("Stopping."))
        signal.signal(signal.SIGTERM, lambda *_: launch.process.terminate())
        while _is_working(launch) and not launch.plan().has_started:
            pass
        console = _Console(launch.plan())
        while _is_working(launch):
            console.look()
        return console.close(launch)


def _is_working(launch: Launch) -> bool:
    with suppress(subprocess.TimeoutExpired):
        launch.process.wait(_SECONDS_BETWEEN_LOOKS)
    return launch.process.returncode is None


def _counted(rules: Counter[str]) -> str:
    return ", ".join(f"{count} {rule}" for rule, count in rules.items())


class _Console:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.pending = plan, plan.pending
        self.awaited = self.pending if plan.has_started else []
        self.logs: dict[str, JobLog] = {}
        """Of the jobs that this run has started, by title."""
        self.sizes: dict[str, tuple[int, int]] = {}
        self.undescribed = sorted({job.wildcards[0] for job in plan.jobs if job.rule == "load"})
        self.started = self.last_line = time.monotonic()
        self.bar = tqdm(
            total=len(self.awaited),
            bar_format="{n} of {total} jobs |{bar:20}| {elapsed} {desc}",
            file=sys.stdout,
            disable=None if self.awaited else True,
            leave=False,
            dynamic_ncols=True,
        )

    def look(self) -> None:
        # A forced job is not awaited, so the logs of all are watched.
        for job in self.plan.jobs if self.plan.has_started else ():
            self._read_log(job)
        self._describe_data()
        done = sum(self._is_done(job) for job in self.awaited)
        working = "; ".join(
            f"{title} ({log.search_progress})" if log.search_progress else title
            for title, log in self.logs.items()
            if not log.has_ended
        )
        if not self.bar.disable:
            self.bar.n = done
            self.bar.set_description_str(working)
        elif time.monotonic() - self.last_line > _SECONDS_BETWEEN_LINES and working:
            self.last_line = time.monotonic()
            self._say(f"{done} of {len(self.awaited)} jobs done. Now: {working[:200]}")

    def close(self, launch: Launch) -> int:
        status, error = launch.process.returncode, launch.plan().error
        if error:
            self.bar.close()
            print(f"Error: {error}", file=sys.stderr)
            return status or 1
        self.look()
        self.bar.close()
        if status:
            self._explain_failure(launch)
            return status if status > 0 else 1
        self._say(self._account())
        folder, wanted = Path(self.plan.folder), {job.rule for job in self.plan.jobs}
        if "summarise" in wanted and (folder / "summary.txt").exists():
            self._say("\n" + (folder / "summary.txt").read_text(encoding="utf-8").rstrip() + "\n")
        report = " Start with report.html." if "report" in wanted else ""
        self._say(f"The results are in {Path(*folder.parts[-2:])}.{report}")
        return 0

    def _read_log(self, job: PlannedJob) -> None:
        try:
            status = Path(job.log).stat()
        except OSError:
            return
        if self.sizes.get(job.title) == (size := (status.st_size, status.st_mtime_ns)):
            return
        self.sizes[job.title] = size
        if (log := JobLog.read(job.log)).run_id != self.plan.run_id:
            return
        before = self.logs.get(job.title, JobLog([]))
        self.logs[job.title] = log
        for note in log.notes:
            if note not in before.notes:
                self._say(f"{job.title}: {note}")
        if log.failure and log.failure != before.failure:
            self._say(f"Error in {job.title}: {log.failure}")

    def _is_done(self, job: PlannedJob) -> bool:
        log = self.logs.get(job.title)
        return log is not None and log.has_ended and not log.failure

    def _describe_data(self) -> None:
        """Each dataset, as soon as its files have been read."""
        unread = (job for job in self.pending if job.rule in DATA_RULES and not self._is_done(job))
        waiting = {job.wildcards[0] for job in unread}
        for name in [name for name in self.undescribed if name not in waiting]:
            self.undescribed.remove(name)
            jobs = [job for job in self.plan.jobs if job.wildcards[:1] == [name]]
            with suppress(InputError):  # a file that a forced job is about to make again
                self._say("\n  ".join([name, *describe_dataset(Path(self.plan.folder), jobs)]))

    def _account(self) -> str:
        worked = Counter(title.split()[0] for title, log in self.logs.items() if log.has_worked)
        if not worked:
            return "Nothing to be done: the study is up to date."
        elapsed = timedelta(seconds=round(time.monotonic() - self.started))
        jobs = "1 job" if worked.total() == 1 else f"{worked.total()} jobs"
        return f"Ran {jobs} in {elapsed}: {_counted(worked)}."

    def _explain_failure(self, launch: Launch) -> None:
        stopped = [title for title, log in self.logs.items() if not log.has_ended]
        if stopped:
            self._say(f"Interrupted, or killed for lack of memory or time: {'; '.join(stopped)}.")
        elif not any(log.failure for log in self.logs.values()):
            self._say(launch.failure())
        self._say(f"The same command continues the run. Snakemake's output is in {launch.log}.")

    def _say(self, text: str) -> None:
        tqdm.write(text, sys.stdout)
        sys.stdout.flush()
