"""How a dataset's files were read, from the summaries that its jobs have left."""

from collections.abc import Iterator
from pathlib import Path

from recprism.datasets.describing import describe_items, describe_rows
from recprism.files import read_json
from recprism.jobs.plan import PlannedJob

DATA_RULES = ("load", "filter", "split", "tags")


def describe_dataset(folder: Path, jobs: list[PlannedJob]) -> Iterator[str]:
    """`jobs` are the dataset's own. The files of other jobs may be those of an earlier config."""
    from recprism.interactions.splitting import describe_split

    first = {job.rule: job for job in sorted(jobs, key=lambda job: job.title, reverse=True)}
    home = folder / "data" / first["load"].wildcards[0]
    loaded = read_json(home / "loaded.json")
    if "filter" not in first:
        yield from loaded["reading"].splitlines()
        return
    statistics = read_json(home / "statistics.json")
    yield from describe_rows(loaded, statistics)
    if "split" in first:
        seed = first["split"].wildcards[1]
        sentences = describe_split(read_json(home / seed / "split.json"))
        yield f"Split (seed {seed}): {' '.join(sentences)}"
    if "tags" in first:
        yield from describe_items(read_json(home / "tags.json"), statistics)
