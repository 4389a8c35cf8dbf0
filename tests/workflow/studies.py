"""A tiny study in a folder of its own, and the means to run it as a user would."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import yaml

from recprism.jobs.folder import latest_run
from recprism.jobs.launch import SNAKEMAKE
from recprism.jobs.logs import JobLog
from recprism.jobs.plan import PLAN_FILE, Plan

RECPRISM = [sys.executable, "-m", "recprism"]
METRICS = "results/tiny/metrics.csv"
CONFIG = {
    "seeds": [1],
    "datasets": {
        "shop": {"interactions": "ratings.csv", "tags": "tags.csv", "factors": {"clusters": 3}}
    },
    "models": {"toppop": {}, "own": {"class": "plug_in.Neighbours"}},
    "tuning": {"trials": 3},
    "metrics": ["ndcg@10", "disentanglement"],
    "measures": {"rotations": 0, "shuffles": 0},
}


@dataclass
class Study:
    """`config` may be edited: it is written to `<name>.yaml` before each command."""

    folder: Path
    config: dict = field(default_factory=lambda: deepcopy(CONFIG))
    name: str = "tiny"
    environment: dict = field(default_factory=dict)

    @property
    def results(self):
        return self.folder / "results" / self.name

    def with_data(self):
        """Three groups of users and items, and the plug-in model of `CONFIG`."""
        random = np.random.default_rng(0)
        alike = np.arange(120)[:, None] % 3 == np.arange(30) % 3
        pairs = np.argwhere(random.random(alike.shape) < np.where(alike, 0.7, 0.08))
        ratings = "".join(f"u{user},i{item}\n" for user, item in pairs)
        tags = "".join(f"i{item},{['noir', 'jazz', 'folk'][item % 3]}\n" for item in range(30))
        (self.folder / "ratings.csv").write_text(f"user,item\n{ratings}")
        (self.folder / "tags.csv").write_text(f"item,tag\n{tags}")
        shutil.copy(Path(__file__).with_name("plug_in.py"), self.folder)
        (self.folder / "plug_in_scale.py").write_text("SCALE = 1\n")
        return self

    def import_first(self, folder):
        """Put a folder at the head of the commands' PYTHONPATH."""
        paths = [str(folder), (os.environ | self.environment).get("PYTHONPATH")]
        self.environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))

    def fits(self):
        """How often the plug-in has been trained, in trials and in fits."""
        return len((self.folder / "fits").read_text())

    def copy(self, folder):
        shutil.copytree(self.folder, folder, symlinks=True)
        return Study(folder, deepcopy(self.config), self.name, dict(self.environment))

    def start(self, *command):
        """The command, in a process group of its own, with its two streams as one."""
        (self.folder / f"{self.name}.yaml").write_text(yaml.safe_dump(self.config, sort_keys=False))
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def call(self, *command, fails=False):
        """What the command printed."""
        with self.start(*command) as process:
            console = process.communicate()[0]
        assert bool(process.returncode) == fails, console
        return console

    def command(self, *arguments):
        return [*RECPRISM, "run", f"{self.name}.yaml", *map(str, arguments)]

    def run(self, *arguments, fails=False):
        """The console of `recprism run` with these targets and options."""
        return self.call(*self.command(*arguments), fails=fails)

    def jobs(self, *arguments):
        """Run, and return the titles of the jobs that did work, such as `fit shop toppop 1`."""
        before = latest_run(self.results)
        self.console = self.run(*arguments)
        return set() if latest_run(self.results) == before else self.worked()

    def worked(self):
        """The jobs that did work in the latest run."""
        logs = self.results / "logs"
        return {
            " ".join(path.relative_to(logs).with_suffix("").parts)
            for path in logs.rglob("*.log")
            if (log := JobLog.read(path)).has_worked and log.run_id == latest_run(self.results)
        }

    def plan(self, *arguments):
        """The jobs that Snakemake would start, which must be those that the records name."""
        plan_file = self.folder / "plan.json"
        options = ["--configfile", f"{self.name}.yaml", "--dry-run"]
        console = self.call("env", f"{PLAN_FILE}={plan_file}", *SNAKEMAKE, *arguments, *options)
        pending = Plan.read(plan_file).pending
        counts = {rule: int(n) for rule, n in re.findall(r"^(\w+) +(\d+)$", console, re.MULTILINE)}
        started = {rule: n for rule, n in counts.items() if rule not in ("total", "all", "runs")}
        assert started == Counter(job.rule for job in pending), console
        return {job.title for job in pending}

    def status(self, *arguments):
        return self.call(*RECPRISM, "status", f"{self.name}.yaml", *arguments)
