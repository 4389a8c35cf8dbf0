"""Show how a study's data is understood, before any training."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from recprism.errors import InputError, suggestion

if TYPE_CHECKING:
    from recprism.datasets.plan import DatasetPlan


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", type=Path, help="the study's YAML file")
    parser.add_argument("--dataset", help="check only this dataset")
    parser.add_argument("--download", action="store_true", help="fetch files that are missing")


def run(args: Namespace) -> None:
    from recprism.datasets.plan import DatasetPlan
    from recprism.study.config import load_study

    study = load_study(args.config)
    if args.dataset and args.dataset not in study.datasets:
        advice = suggestion(args.dataset, study.datasets)
        raise InputError(f"{args.config} has no dataset {args.dataset!r}. {advice}")
    for name in [args.dataset] if args.dataset else study.datasets:
        print(name)
        with TemporaryDirectory(prefix="recprism-") as folder:
            plan = DatasetPlan(study.datasets[name], Path(folder))
            lines = _gather(plan, args.download) or _describe_stages(plan, study.seeds[0])
            for line in lines:
                print(f"  {line.replace(f'{folder}/', '')}", flush=True)


def _gather(plan: "DatasetPlan", fetch: bool) -> list[str]:
    """Put the files in place; return a line for each that is still missing."""
    from recprism.datasets.demo import DEMO_SHAPES, write_demo
    from recprism.datasets.download import download

    if (demo := plan.settings.source) in DEMO_SHAPES:
        write_demo(demo, plan.generated / demo / "ratings.csv", plan.generated / demo / "items.csv")
    for path, origin in plan.downloads.items() if fetch else ():
        download(Path(path), **asdict(origin))
    return [
        f"Not checked: {path} is missing. "
        + (f"Get it from {origin.url}" if origin.by_hand else "Add --download to fetch it.")
        for path, origin in plan.downloads.items()
        if not Path(path).exists()
    ]


def _describe_stages(plan: "DatasetPlan", seed: int) -> Iterator[str]:
    """Run the data stages in memory, saying what each did."""
    from recprism.datasets import stages
    from recprism.interactions.matrices import SplitMatrices
    from recprism.interactions.splitting import describe_split

    rows, summary = stages.load_rows(plan, threads=2)
    yield summary["reading"]
    yield f"{summary['rows']:>12,} rows"
    pairs, counts = stages.filter_rows(plan, rows, summary)
    del rows
    yield from (f"{-step['removed']:>12,} {step['step']}" for step in counts["steps"])
    yield "{interactions:>12,} interactions of {users:,} users with {items:,} items".format(
        **counts
    )
    table, summary = stages.split_pairs(plan, pairs, seed)
    yield f"Split ({plan.settings.split}, seed {seed}): {' '.join(describe_split(summary))}"

    items = pairs["item"].unique()
    known = stages.load_items(plan, pairs, threads=2)
    yield from known.readings
    for what in ("tags", "titles", "relevance") if plan.genome else ("tags", "titles"):
        yield f"{len(getattr(known, what)['item'].unique()):,} of {len(items):,} items have {what}"
    if fates := Counter(known.spellings["fate"].to_pylist()):
        yield "Tag spellings: " + ", ".join(f"{n:,} {fate}" for fate, n in sorted(fates.items()))

    split = SplitMatrices.from_table(table)
    report = stages.find_factors(plan, split, known.tags, known.relevance, seed).report
    yield f"No factors: {report['reason']}" if report["reason"] else "Factors, by share of users:"
    for factor in report["factors"]:
        fate = "" if factor["kept"] else f" (dropped: {factor['reason']})"
        yield f"{factor['prevalence']:>12.1%} {factor['name']}{fate}"
