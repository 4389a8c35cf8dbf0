"""Calling Snakemake on the bundled workflow, for the commands that do."""

import re
import sys

from recprism.bundle import BUNDLE

SNAKEMAKE = [
    *(sys.executable, "-P", "-m", "snakemake"),
    *("--snakefile", str(BUNDLE / "Snakefile")),
    *("--workflow-profile", str(BUNDLE / "profiles/default")),
]


def announced_jobs(console: str) -> set[str]:
    """The titles, such as `fit shop puresvd 41`, of the jobs that a run or a dry run printed."""
    return {title.strip() for title in re.findall(r"^ *Job \d+: (.+)$", console, re.MULTILINE)}
