"""The report: tables, figures and findings, put into one page by its templates."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from recprism.datasets.sources import DEMOS
from recprism.interactions.splitting import describe_split
from recprism.summary.correlations import Correlations
from recprism.summary.figures.plans import FigurePlan, plan_figures
from recprism.summary.metric_names import label
from recprism.summary.palette import model_colours
from recprism.summary.report.charts import (
    factor_maps,
    scatter_plots,
    steering_curves,
    tuning_curves,
)
from recprism.summary.report.findings import findings, listed, number
from recprism.summary.report.listings import (
    dimension_table,
    factor_table,
    job_table,
    reading_lines,
    search_table,
)
from recprism.summary.results import DatasetResults, Results
from recprism.summary.tables.topics import tables_by_topic

_PNG_WIDTH = slice(16, 20)


def render_report(results: Results, figures: Path, provenance: dict[str, Any]) -> str:
    """`figures` is the folder of the study's drawn figures."""
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"label": label, "listed": listed, "number": number}
    templates.filters |= {"reading_lines": reading_lines, "describe_split": describe_split}
    correlations = Correlations(results)
    images = defaultdict(list)
    for plan in plan_figures(results, correlations):
        images[plan.kind].append(_image(plan, figures))
    return templates.get_template("page.html").render(
        results=results,
        demos=DEMOS,
        findings=findings(results, correlations),
        tables=tables_by_topic(results),
        images=images,
        colours=model_colours(results),
        factors=[factor_table(dataset) for dataset in results.datasets if dataset.factors],
        scatter_plots=_by_dataset(results, lambda d: scatter_plots(results, correlations, d)),
        factor_maps=_by_dataset(results, lambda d: factor_maps(results, d)),
        tuning_curves=_by_dataset(results, lambda d: tuning_curves(results, d)),
        steering_curves=_by_dataset(results, lambda d: steering_curves(results, d)),
        dimensions=[dimension_table(results, run) for run in results.runs_with("dimensions")],
        searches=search_table(results),
        undefined=_undefined(correlations),
        provenance=provenance,
        jobs=job_table(provenance["jobs"]),
        config=yaml.safe_dump(provenance["config"], allow_unicode=True, default_flow_style=None),
    )


def _by_dataset(
    results: Results, make: Callable[[DatasetResults], Iterable[Any]]
) -> dict[str, list[Any]]:
    return {dataset.name: made for dataset in results.datasets if (made := list(make(dataset)))}


def _image(plan: FigurePlan, folder: Path) -> dict[str, Any]:
    png = (folder / f"{plan.name}.png").read_bytes()
    return vars(plan) | {"data": b64encode(png).decode(), "width": int.from_bytes(png[_PNG_WIDTH])}


def _undefined(correlations: Correlations) -> dict[str, str | None]:
    """For each grouping that has no correlation at all, a reason."""
    rows = {by: [row for row in correlations.rows if row.by == by] for by in correlations.groups}
    return {
        by: found[0].reason
        for by, found in rows.items()
        if found and all(row.r is None for row in found)
    }
