"""What each model's dimensions mean, and which of them steers towards each tag."""

from typing import Any

from recprism.dimensions.stability import stability
from recprism.files import read_indexed
from recprism.sheets import Sheet
from recprism.summary.results import Results, Run

_RUN = ("dataset", "model", "seed")


def described_dimensions(results: Results, run: Run) -> list[dict[str, Any]]:
    """A run's dimensions, with their stability over the entry's other seeds if it has any."""
    rows = run.files["dimensions"]["dimensions"]
    others = other_seeds(results, run)
    if not others:
        return rows
    own, *rest = (each.folder / "codes.parquet" for each in (run, *others))
    found_again = stability(read_indexed(own), map(read_indexed, rest))
    return [row | {"stability": value} for row, value in zip(rows, found_again, strict=True)]


def other_seeds(results: Results, run: Run) -> list[Run]:
    return [o for o in results.runs_of(run.dataset, run.model) if o.files and o.seed != run.seed]


def dimension_sheet(results: Results) -> Sheet:
    rows = [
        run.key
        | {key: "; ".join(cell) if isinstance(cell, list) else cell for key, cell in row.items()}
        for run in results.runs_with("dimensions")
        for row in described_dimensions(results, run)
    ]
    return Sheet([*_RUN, "dimension", "name"], rows)


def control_sheet(results: Results) -> Sheet:
    rows = [
        run.key | control
        for run in results.runs_with("steering")
        for control in run.files["steering"]["controls"]
    ]
    return Sheet([*_RUN, "tag", "dimension", "strength"], rows)
