"""Each model with and without its lens."""

from collections.abc import Iterator

from recprism.summary.metric_names import LENS_MEASURES, label
from recprism.summary.results import DatasetResults, Entry, Results
from recprism.summary.tables.scores import judged_cell, over_seeds, score_cell
from recprism.summary.tables.table import Cell, Table


def lens_tables(results: Results) -> Iterator[Table]:
    """One for each dataset."""
    wanted = [name for name in (*LENS_MEASURES, "steering") if name in results.metrics]
    metrics = wanted or results.measures
    for dataset in results.datasets if metrics and results.lenses else ():
        rows = [
            [
                Cell(lens.title),
                Cell(label(metric)),
                *_with_null(results, dataset, results.fitted_model(lens), metric),
                *_with_null(results, dataset, lens, metric),
            ]
            for lens in results.lenses
            for metric in metrics
        ]
        caption = (
            f"The codes of {dataset.name} without and with a lens: {over_seeds(results)}. A lens "
            "changes no recommendation. It can change the null as well as the score, so each score "
            "stands beside the same measure on random axes."
        )
        sides = ["Without the lens", "Random axes, without", "With the lens", "Random axes, with"]
        yield Table(
            f"lenses-{dataset.name}",
            caption,
            ["Model", "Measure", *sides],
            rows,
            is_grouped=True,
            is_rankable=False,
        )


def _with_null(results: Results, dataset: DatasetResults, model: Entry, metric: str) -> list[Cell]:
    null = f"{metric}_rotated"
    return [
        judged_cell(results, dataset, model, metric),
        score_cell(results, dataset, model, null) if null in results.metrics else Cell(None),
    ]
