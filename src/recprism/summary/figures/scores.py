"""Scores as dots, with a row for each model and a panel for each dataset and metric."""

from collections.abc import Iterator
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from recprism.messages import shortened
from recprism.summary.figures.canvas import MUTED, add_legend, panels, say, starts_row
from recprism.summary.metric_names import label
from recprism.summary.nulls import verdict_of
from recprism.summary.palette import model_colours
from recprism.summary.results import DatasetResults, Entry, Results, Score

MARKS: dict[str, dict[str, Any]] = {
    "score": {"marker": "o", "ls": "", "markersize": 5, "zorder": 4, "color": "black"},
    "rotated codes": {"marker": "|", "ls": "", "markersize": 8, "color": "#444444"},
    "range of the null": {"linewidth": 7, "solid_capstyle": "butt", "color": "#d4d4d4"},
    "shuffled codes": {"marker": "x", "ls": "", "markersize": 4.5, "color": MUTED},
}
_SEED: dict[str, Any] = {"marker": "|", "ls": "", "markersize": 9, "mew": 0.7}
_NAME_LENGTH = 28
_SMALL = 6.5  # points; two panels and their rows' names then fit a column


def draw_effectiveness(results: Results, metrics: list[str], width: float) -> Figure:
    figure, rows = _dot_panels(results, results.fitted_models, metrics, width)
    colours = model_colours(results)
    for axes, place, _, model, _, score in rows:
        axes.plot(score.values, [place] * len(score.values), color=colours[model], **_SEED)
        if score.mean is not None and (reach := score.half_width):
            axes.plot([score.mean - reach, score.mean + reach], [place] * 2, color=colours[model])
    black = {"color": "black"}
    add_legend(figure, {"mean": MARKS["score"], "one seed": _SEED | black, "95% interval": black})
    return figure


def draw_nulls(results: Results, measures: list[str], width: float) -> Figure:
    figure, rows = _dot_panels(results, results.models_with_codes, measures, width)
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
                axes.plot(inside, [place] * len(values), **MARKS[name])
                drawn.add(name)
    add_legend(figure, {name: style for name, style in MARKS.items() if name in drawn})
    return figure


def _mean(results: Results, dataset: DatasetResults, model: Entry, metric: str) -> list[float]:
    mean = results.score(dataset, model, metric).mean
    return [] if mean is None else [mean]


def _dot_panels(
    results: Results, models: list[Entry], metrics: list[str], width: float
) -> tuple[Figure, list[tuple[Axes, int, DatasetResults, Entry, str, Score]]]:
    """The figure with each mean drawn, and the rows that have one."""
    titles = [shortened(model.title, _NAME_LENGTH) for model in models]
    size, room = (0.76, 0.5 + 0.14 * len(models)), 0.1 + 0.058 * max(map(len, titles))
    figure, grid = panels(len(metrics), width, size, room, len(results.datasets))
    colours, rows = model_colours(results), []
    for axes, dataset, metric in _each_panel(grid, results.datasets, metrics):
        scores = [results.score(dataset, model, metric) for model in models]
        for place, (model, score) in enumerate(zip(models, scores, strict=True)):
            if score.mean is not None:
                axes.plot(score.mean, place, **MARKS["score"])[0].set_color(colours[model])
                rows.append((axes, place, dataset, model, metric, score))
        if not any(score.values for score in scores):
            say(axes, shortened(scores[0].note or "", 90))
            axes.set_xticks([])
        names = titles if starts_row(axes) else []
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(models) - 0.4, -0.6)
    return figure, rows


def _each_panel(
    grid: list[list[Axes]], datasets: list[DatasetResults], metrics: list[str]
) -> Iterator[tuple[Axes, DatasetResults, str]]:
    for row, dataset in zip(grid, datasets, strict=True):
        row[0].set_title(shortened(dataset.name, 40), loc="left")
        for axes, metric in zip(row, metrics, strict=True):
            axes.set_xlabel(label(metric), size=_SMALL)
            axes.tick_params(axis="x", labelsize=_SMALL)
            axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
            axes.grid(axis="x")
            axes.margins(x=0.08)
            axes.tick_params(axis="y", length=0)
            yield axes, dataset, metric
