"""Show how a study's data is understood, before any training."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from recprism.errors import InputError, suggestion

if TYPE_CHECKING:
    from recprism.api.dataset import Dataset


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", type=Path, help="the study's YAML file")
    parser.add_argument("--dataset", help="check only this dataset")
    parser.add_argument("--download", action="store_true", help="fetch files that are missing")


def run(args: Namespace) -> None:
    from recprism.api.dataset import Dataset
    from recprism.study.config import load_study

    study = load_study(args.config)
    if args.dataset and args.dataset not in study.datasets:
        advice = suggestion(args.dataset, study.datasets)
        raise InputError(f"{args.config} has no dataset {args.dataset!r}. {advice}")
    for name in [args.dataset] if args.dataset else study.datasets:
        print(name)
        dataset = Dataset.unread(study.datasets[name])
        if args.download:
            dataset.fetch()
        for line in _missing_files(dataset) or _describe_stages(dataset, study.seeds[0]):
            print(f"  {line}", flush=True)


def _missing_files(dataset: Dataset) -> list[str]:
    return [
        f"Not checked: {path} is missing. "
        + (f"Get it from {origin.url}" if origin.by_hand else "Add --download to fetch it.")
        for path, origin in dataset.plan.downloads.items()
        if not Path(path).exists()
    ]


def _describe_stages(dataset: Dataset, seed: int) -> Iterator[str]:
    """Each stage runs as its lines are asked for, so that they stand before a later error."""
    from recprism.datasets.describing import describe_factors, describe_spellings

    yield from dataset.describe_rows()
    yield from dataset.describe_items()
    yield from describe_spellings(dataset.metadata.spellings["fate"].to_pylist())
    split = dataset.split(seed=seed)
    yield repr(split)
    yield from describe_factors(split.find_factors().report)
