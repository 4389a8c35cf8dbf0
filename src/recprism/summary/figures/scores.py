"""Scores as dots, with a row for each model and a panel for each dataset and metric."""

from collections.abc import Iterator
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from recprism.messages import shortened
from recprism.summary.figures.canvas import MUTED, panels, say
from recprism.summary.metric_names import label
from recprism.summary.nulls import verdict_of
from recprism.summary.palette import model_colours
from recprism.summary.results import DatasetResults, Entry, Results, Score

_MARKS: dict[str, dict[str, Any]] = {
    "score": {"marker": "o", "ls": "", "markersize": 5.5, "zorder": 4, "color": "black"},
    "rotated codes": {"marker": "|", "ls": "", "markersize": 8, "color": "#444444"},
    "range of the null": {"linewidth": 7, "solid_capstyle": "butt", "color": "#d4d4d4"},
    "shuffled codes": {"marker": "x", "ls": "", "markersize": 4.5, "color": MUTED},
}


def draw_effectiveness(results: Results, metrics: list[str]) -> Figure:
    figure, rows = _dot_panels(results, results.models, metrics)
    colours = model_colours(results)
    for axes, place, _, model, _, score in rows:
        seeds = [place] * len(score.values)
        axes.plot(score.values, seeds, "|", color=colours[model], markersize=9, mew=0.7)
        if score.mean is not None and (reach := score.half_width):
            axes.plot([score.mean - reach, score.mean + reach], [place] * 2, color=colours[model])
    return figure


def draw_nulls(results: Results, measures: list[str]) -> Figure:
    figure, rows = _dot_panels(results, results.models_with_codes, measures)
    drawn = {"score"}
    for axes, place, dataset, model, measure, _ in rows:
        found = verdict_of(results, dataset, model, measure)
        marks = {
            "range of the null": found and [found.low, found.high],
            "rotated codes": _mean(results, dataset, model, f"{measure}_rotated"),
            "shuffled codes": _mean(results, dataset, model, f"{measure}_shuffled"),
        }
        for name, values in marks.items():
            if values:
                inside = [min(max(value, 0), 1) for value in values]
                axes.plot(inside, [place] * len(values), **_MARKS[name])
                drawn.add(name)
    legend = [
        Line2D([], [], label=name, **style) for name, style in _MARKS.items() if name in drawn
    ]
    figure.legend(handles=legend, loc="outside lower center", ncols=min(2 * len(measures), 4))
    return figure


def _mean(results: Results, dataset: DatasetResults, model: Entry, metric: str) -> list[float]:
    mean = results.score(dataset, model, metric).mean
    return [] if mean is None else [mean]


def _dot_panels(
    results: Results, models: list[Entry], metrics: list[str]
) -> tuple[Figure, list[tuple[Axes, int, DatasetResults, Entry, str, Score]]]:
    """The figure with each mean drawn, and the rows that have one."""
    size = (max(1.65, 3 / len(metrics)), 0.6 + 0.2 * len(models))
    figure, grid = panels(len(results.datasets), len(metrics), size)
    colours, rows = model_colours(results), []
    for axes, dataset, metric in _each_panel(grid, results.datasets, metrics):
        scores = [results.score(dataset, model, metric) for model in models]
        for place, (model, score) in enumerate(zip(models, scores, strict=True)):
            if score.mean is not None:
                axes.plot(score.mean, place, **_MARKS["score"])[0].set_color(colours[model])
                rows.append((axes, place, dataset, model, metric, score))
        if not any(score.values for score in scores):
            say(axes, shortened(scores[0].note or "", 90))
            axes.set_xticks([])
        names = [shortened(model.title, 20) for model in models] if metric == metrics[0] else []
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(models) - 0.4, -0.6)
    return figure, rows


def _each_panel(
    grid: Any, datasets: list[DatasetResults], metrics: list[str]
) -> Iterator[tuple[Axes, DatasetResults, str]]:
    for row, dataset in zip(grid, datasets, strict=True):
        row[0].set_title(shortened(dataset.name, 40), loc="left")
        for axes, metric in zip(row, metrics, strict=True):
            axes.set_xlabel(label(metric))
            axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
            axes.grid(axis="x")
            axes.margins(x=0.08)
            axes.tick_params(axis="y", length=0)
            yield axes, dataset, metric
