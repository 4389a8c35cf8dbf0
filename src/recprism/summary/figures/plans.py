"""Which figures a study has, with their captions. Knows nothing of matplotlib."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from recprism.summary.correlations import EXCESS, PLAIN, SIZE_HELD, Correlations
from recprism.summary.metric_names import STUDY_MEASURES, is_ranking
from recprism.summary.results import DatasetResults, Entry, Results

_VARIANTS = {
    PLAIN: ("", ""),
    SIZE_HELD: ("-code-size-held", ", with the code's size held constant"),
    EXCESS: ("-excess", ", with each measure's excess over its rotation null"),
}


@dataclass(frozen=True)
class FigurePlan:
    kind: str
    name: str
    """The stem of its files."""
    caption: str
    content: dict[str, Any] = field(default_factory=dict)
    """What the function that draws this kind needs beside the results."""

    @property
    def fits_column(self) -> bool:
        """Whether it is also drawn for one column of a paper."""
        return self.kind != "cases"


def plan_figures(results: Results, correlations: Correlations) -> list[FigurePlan]:
    """A figure that would hold no value is left out."""
    return [
        *_score_plans(results),
        *_sweep_plans(results),
        *_correlation_plans(results, correlations),
        *_facet_plans(results),
        *_case_plans(results),
    ]


def _with_values(results: Results, metrics: list[str]) -> list[str]:
    return [m for m in metrics if any(run.value(m) is not None for run in results.runs)]


def _score_plans(results: Results) -> Iterator[FigurePlan]:
    if metrics := _with_values(results, results.headline_metrics):
        caption = (
            "Effectiveness on the test set. Dots are means over seeds, ticks are single seeds, "
            "and lines are 95% intervals over users."
        )
        yield FigurePlan("effectiveness", "effectiveness", caption, {"metrics": metrics})
    if measures := _with_values(results, results.measures):
        caption = (
            "Scores against their nulls, as means over seeds. A score inside its grey band is "
            "one that arbitrary axes through the same codes also reach, or for informativeness, "
            "shuffled codes. Compare each model with its own nulls: scores rise with code size."
        )
        yield FigurePlan("nulls", "nulls", caption, {"measures": measures})


def _sweep_plans(results: Results) -> Iterator[FigurePlan]:
    sweeps: dict[str, dict[str, list[Entry]]] = {}
    for model in [*results.fitted_models, *results.lenses]:
        if model.sweep and model.curve:
            sweeps.setdefault(model.sweep, {}).setdefault(model.curve, []).append(model)
    for name, curves in sweeps.items():
        title, points = next(iter(curves.items()))
        runs = [run for run in results.runs if run.model in points]
        wanted = [*results.headline_metrics[:1], *results.measures, "steering"]
        if metrics := [m for m in wanted if any(run.value(m) is not None for run in runs)]:
            caption = (
                f"{title} for each value of {points[0].setting}. Dots are means over seeds, and "
                "bars reach one standard deviation each way. A score inside the band of its own "
                "colour is one that its null also reaches."
            )
            content = {"curves": curves, "metrics": metrics}
            yield FigurePlan("sweep", f"sweep-{name}", caption, content)


def _correlation_plans(results: Results, correlations: Correlations) -> Iterator[FigurePlan]:
    measures = [measure for measure in STUDY_MEASURES if measure in results.metrics]
    wanted = [*results.headline_metrics, *(measures or results.measures)]
    for by, subjects in {"dataset": "models", "model": "datasets"}.items():
        for variant, (suffix, control) in _VARIANTS.items():
            metrics = [
                metric
                for metric in wanted
                if variant != EXCESS or is_ranking(metric) or f"{metric}_excess" in results.metrics
            ]
            panels = {
                title: {
                    pair: correlations.find(by, group, *pair, variant)
                    for pair in combinations(metrics, 2)
                }
                for group, title in correlations.groups[by].items()
            }
            filled = {title: panel for title, panel in panels.items() if _has(panel, variant)}
            if filled:
                caption = (
                    f"Repeated-measures correlations for each {by}, with {subjects} as subjects"
                    f"{control}. * marks p < 0.05 by permuting the seeds; ** also after the "
                    "Benjamini–Hochberg correction. A cell without colour has too few runs to test."
                ) + _left_out({title: panels[title] for title in panels if title not in filled})
                content = {"panels": filled, "metrics": metrics, "variant": variant}
                yield FigurePlan("correlations", f"correlations-by-{by}{suffix}", caption, content)


def _has(panel: dict[Any, Any], variant: str) -> bool:
    return any(row.r is not None and row.variant == variant for row in panel.values())


def _left_out(panels: dict[str, dict[Any, Any]]) -> str:
    titles_of: dict[str, list[str]] = {}
    for title, panel in panels.items():
        reason = next(row.reason for row in reversed(panel.values()) if row.reason)
        titles_of.setdefault(reason, []).append(title)
    return "".join(f" Undefined for {', '.join(ts)}: {why}." for why, ts in titles_of.items())


def _facet_plans(results: Results) -> Iterator[FigurePlan]:
    if results.runs_with("facets"):
        caption = "How many of AMA's facets each user's top 10 draws on."
        yield FigurePlan("facet_use", "facet-use", caption)
    metrics = _with_values(results, results.ranking_metrics)
    papers = [metric for metric in metrics if metric.startswith(("precision@", "recall@"))]
    for dataset in results.datasets:
        counts = _facet_counts(results, dataset)
        if metrics and len(set(counts.values())) > 1:
            caption = (
                f"Effectiveness on {dataset.name} by AMA's number of facets, with 95% intervals "
                "over users."
            )
            content = {"dataset": dataset, "counts": counts, "metrics": papers or metrics}
            yield FigurePlan("facet_counts", f"facet-counts-{dataset.name}", caption, content)


def _facet_counts(results: Results, dataset: DatasetResults) -> dict[Entry, tuple[int, ...]]:
    """The facets of each entry of AMA; a search may give its seeds different numbers."""
    counts = {}
    for model in results.models:
        runs = [run for run in results.runs_of(dataset, model) if run.files]
        if model.kind == "ama" and runs:
            counts[model] = tuple(
                sorted({run.files["model"]["settings"]["facets"] for run in runs})
            )
    return dict(sorted(counts.items(), key=lambda pair: pair[1]))


def _case_plans(results: Results) -> Iterator[FigurePlan]:
    for run in results.runs_with("facets"):
        for name, words in {"several": "several facets", "single": "a single facet"}.items():
            cases = [
                case
                for case in run.files["facets"]["cases"]
                if (len({item["facet"] for item in case["recommendations"]}) > 1)
                == (name == "several")
            ]
            if cases:
                caption = (
                    f"Users of {run.dataset.name} whose top 10 from {run.model.title} draws on "
                    f"{words} (seed {run.seed}). A line's width is the facet's attention to the "
                    "item; ✓ marks a hit in the test set."
                )
                stem = f"cases-{run.dataset.name}-{run.model.name}-{name}"
                yield FigurePlan("cases", stem, caption, {"cases": cases})
