"""How a dataset's files were read, from the summaries that its jobs have left."""

from collections.abc import Iterator
from pathlib import Path

from recprism.files import read_json
from recprism.jobs.plan import PlannedJob

DATA_RULES = ("load", "filter", "split", "tags")


def describe_dataset(folder: Path, jobs: list[PlannedJob]) -> Iterator[str]:
    """`jobs` are the dataset's own. The files of other jobs may be those of an earlier config."""
    from recprism.interactions.splitting import describe_split

    first = {job.rule: job for job in sorted(jobs, key=lambda job: job.title, reverse=True)}
    home = folder / "data" / first["load"].wildcards[0]
    yield read_json(home / "loaded.json")["reading"]
    if "filter" in first:
        counts = read_json(home / "statistics.json")
        yield from (f"{-step['removed']:>12,} {step['step']}" for step in counts["steps"])
        yield "{interactions:>12,} interactions of {users:,} users with {items:,} items".format(
            **counts
        )
    if "split" in first:
        seed = first["split"].wildcards[1]
        sentences = describe_split(read_json(home / seed / "split.json"))
        yield f"Split (seed {seed}): {' '.join(sentences)}"
