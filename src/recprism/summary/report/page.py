"""The report: tables, figures and findings, put into one page by its templates."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from recprism.datasets.sources import DEMOS
from recprism.interactions.splitting import describe_split
from recprism.summary.correlations import Correlations
from recprism.summary.figures.plans import plan_figures
from recprism.summary.metric_names import label
from recprism.summary.palette import model_colours
from recprism.summary.report.charts import (
    scatter_plots,
    steering_curves,
    tuning_curves,
)
from recprism.summary.report.downloads import image_of, table_address
from recprism.summary.report.explorer import explorer_data
from recprism.summary.report.factor_maps import factor_maps
from recprism.summary.report.findings import findings
from recprism.summary.report.listings import (
    dimension_table,
    factor_table,
    job_table,
    reading_lines,
    search_table,
)
from recprism.summary.report.wording import listed, number
from recprism.summary.results import DatasetResults, Results
from recprism.summary.tables.table import Table
from recprism.summary.tables.topics import tables_by_topic

_WRAPPED_TEXT = 12  # characters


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
    templates.filters |= {"address": table_address, "printed_characters": _printed_characters}
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    correlations = Correlations(results)
    images = defaultdict(list)
    for plan in plan_figures(results, correlations):
        images[plan.kind].append(image_of(plan, figures))
    return templates.get_template("page.html").render(
        results=results,
        demos=DEMOS,
        findings=findings(results, correlations),
        tables=tables_by_topic(results),
        images=images,
        colours=model_colours(results),
        factors=[factor_table(dataset) for dataset in results.datasets if dataset.factors],
        scatter_plots=_by_dataset(results, lambda d: scatter_plots(results, correlations, d)),
        factor_maps={
            f"{dataset.name}, seed {seed}": maps
            for dataset, seed in product(results.datasets, results.seeds)
            if (maps := list(factor_maps(results, dataset, seed)))
        },
        explorer=explorer_data(results),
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


def _printed_characters(table: Table) -> int:
    """The least width of a table whose headings, texts and spreads wrap, as they do in print."""
    width = 0
    for heading, cells in zip(table.columns, zip(*table.rows, strict=True), strict=False):
        words = [word for cell in cells for word in (cell.shown, cell.shown_spread)]
        longest = max(map(len, [*words, *heading.replace("@", " @").split()]))
        width += 1 + (min(longest, _WRAPPED_TEXT) if any(c.is_text for c in cells) else longest)
    return width


def _undefined(correlations: Correlations) -> dict[str, str | None]:
    """For each grouping that has no correlation at all, a reason."""
    rows = {by: [row for row in correlations.rows if row.by == by] for by in correlations.groups}
    return {
        by: found[0].reason
        for by, found in rows.items()
        if found and all(row.r is None for row in found)
    }
