"""Tables that only the report shows: the factors, the searches and the jobs."""

from collections import defaultdict
from typing import Any

from recprism.datasets.describing import describe_items, describe_rows
from recprism.summary.dimensions import described_dimensions
from recprism.summary.results import DatasetResults, Results, Run
from recprism.summary.tables.table import Cell, Table, notes_of

_MOST_DIMENSIONS = 30


def factor_table(dataset: DatasetResults) -> Table:
    seed, notes = next(iter(dataset.factors.items()))
    rows = [
        [
            Cell(factor["name"], notes=notes_of(factor["reason"])),
            Cell(factor["prevalence"], style=".1%"),
            Cell(factor["length_baseline"], style=".2f"),
            Cell(_first_tags(factor["tags"])),
        ]
        for factor in notes["factors"]
    ]
    kept = sum(factor["kept"] for factor in notes["factors"])
    caption = f"Factors of {dataset.name} with seed {seed}: {kept} of {len(rows)} are used."
    if any(factor["kind"] != "binary" for factor in notes["factors"]):
        caption += (
            " Of a class or quantity, the users are those who differ from its commonest value."
        )
    if notes["reason"]:
        caption += f" The measures are undefined: {notes['reason']}."
    return Table(
        f"factors-{dataset.name}",
        caption,
        ["Factor", "Users (%)", "AUC from history length", "Tags"],
        rows,
    )


def dimension_table(results: Results, run: Run) -> Table:
    described = described_dimensions(results, run)
    leading = sorted(described, key=lambda row: -row["variance_share"])[:_MOST_DIMENSIONS]
    rows = [
        [
            *(Cell(row[key]) for key in ("dimension", "name")),
            Cell(row["variance_share"], style=".1%"),
            Cell(row["stability"], style=".2f"),
            *(Cell("; ".join(row[key][:3])) for key in ("high_items", "low_items")),
        ]
        for row in described
        if row in leading
    ]
    caption = f"The dimensions of {run.model.title} on {run.dataset.name}, with seed {run.seed}."
    if len(rows) < len(described):
        caption += f" These are the {len(rows)} of most variance; dimensions.csv has all."
    columns = ["Dimension", "Name", "Variance (%)", "Stability", "High end", "Low end"]
    return Table(f"dimensions-{run.dataset.name}-{run.model.name}", caption, columns, rows)


def reading_lines(dataset: DatasetResults) -> list[str]:
    """How a dataset's files were read, as `recprism check` says it."""
    lines = describe_rows(dataset.loaded, dataset.statistics) if dataset.loaded else []
    return lines + (describe_items(dataset.tags, dataset.statistics) if dataset.tags else [])


def search_table(results: Results) -> Table:
    rows = []
    for run in results.runs_with("tuning"):
        tuning = run.files["tuning"]
        statuses = [trial["status"] for trial in tuning["trials"]]
        searched = {"epochs", *tuning["trials"][0]["settings"]}
        chosen = [
            f"{name} {value:.3g}" if isinstance(value, float) else f"{name} {value}"
            for name, value in tuning["settings"].items()
            if name in searched
        ]
        rows.append(
            [
                Cell(run.dataset.name),
                Cell(run.model.title),
                *(Cell(n, style="d") for n in (run.seed, len(statuses), statuses.count("pruned"))),
                Cell(tuning["score"]),
                Cell(", ".join(chosen)),
            ]
        )
    columns = ["Dataset", "Model", "Seed", "Trials", "Pruned", "Validation", "Settings"]
    caption = "Each search and its best trial. hyperparameters.csv has every setting, unrounded."
    return Table("searches", caption, columns, rows, is_grouped=True)


def job_table(jobs: list[dict[str, Any]]) -> Table:
    by_rule = defaultdict(list)
    for job in jobs:
        by_rule[job["rule"]].append(job)
    rows = [
        [
            Cell(rule),
            Cell(len(done), style=","),
            Cell(sum(job["seconds"] for job in done), style=",.1f"),
            Cell(max(job["peak_memory_mb"] for job in done), style=",.0f"),
        ]
        for rule, done in by_rule.items()
    ]
    rows.sort(key=lambda row: row[2].value or 0, reverse=True)
    columns = ["Rule", "Jobs", "Seconds in all", "Peak memory (MB)"]
    return Table("jobs", "The jobs behind these results, longest first.", columns, rows)


def _first_tags(tags: list[str], most: int = 8) -> str:
    rest = f" and {len(tags) - most} more in factors.csv" if len(tags) > most else ""
    return ", ".join(tags[:most]) + rest
