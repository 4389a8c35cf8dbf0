"""Metrics as curves over the values of a swept setting, each with its nulls."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from recprism.messages import shortened
from recprism.study.sweeps import value_text
from recprism.summary.figures.canvas import MUTED, add_legend, panels
from recprism.summary.metric_names import is_ranking, label
from recprism.summary.nulls import verdict_of
from recprism.summary.palette import COLOURS
from recprism.summary.results import DatasetResults, Entry, Results

_SCORE: dict[str, Any] = {"marker": "o", "markersize": 3.5, "linewidth": 1.3}
_NULLS: dict[str, dict[str, Any]] = {
    "rotated": {"linestyle": "--", "linewidth": 0.9},
    "shuffled": {"linestyle": ":", "linewidth": 0.9},
}
_BAND = 0.15
_WIDE_RANGE = 8  # from this ratio of the largest to the smallest value, the axis is logarithmic


def draw_sweep(
    results: Results, curves: dict[str, list[Entry]], metrics: list[str], width: float
) -> Figure:
    """`curves` are the swept model's entries, and then those of each of its lenses, by title."""
    figure, grid = panels(len(metrics), width, (1.6, 1.25), groups=len(results.datasets))
    colours, points = dict(zip(curves, cycle(COLOURS))), next(iter(curves.values()))
    marks = {title: _SCORE | {"color": colour} for title, colour in colours.items()}
    for row, dataset in zip(grid, results.datasets, strict=True):
        row[0].set_title(shortened(dataset.name, 24), loc="left")
        for axes, metric in zip(row, metrics, strict=True):
            places = _value_axis(axes, points)
            axes.set_ylabel(label(metric))
            # A lens has its model's ranking metrics.
            for title in list(curves)[: 1 if is_ranking(metric) else None]:
                entries, colour = curves[title], colours[title]
                marks |= _curve(axes, results, dataset, metric, entries, places, colour)
    add_legend(figure, marks)
    return figure


def _value_axis(axes: Axes, points: list[Entry]) -> list[float]:
    """Where each value lies. Values that are no numbers are evenly spaced."""
    values: list[Any] = [point.value for point in points]
    are_numbers = all(type(value) in (int, float) for value in values)
    places = values if are_numbers else list(range(len(values)))
    if are_numbers and min(values) > 0 and max(values) >= _WIDE_RANGE * min(values):
        axes.set_xscale("log")
        axes.minorticks_off()
    texts = [shortened(value_text(value), 12) for value in values]
    axes.set_xticks(places, texts, rotation=90 if len("".join(texts)) > 14 else 0)
    axes.set_xlabel(points[0].setting or "")
    axes.grid(axis="y")
    return places


def _curve(
    axes: Axes,
    results: Results,
    dataset: DatasetResults,
    metric: str,
    entries: list[Entry],
    places: list[float],
    colour: str,
) -> dict[str, dict[str, Any]]:
    """Returns the legend's marks for the nulls that were drawn."""
    x, entries = sorted(places), [entries[at] for at in np.argsort(places)]

    def over_values(name: str, statistic: str = "mean") -> np.ndarray:
        scores = (results.score(dataset, entry, name) for entry in entries)
        return np.array([getattr(score, statistic) for score in scores], float)

    means, spreads, marks = over_values(metric), over_values(metric, "deviation"), {}
    axes.plot(x, means, color=colour, **_SCORE)
    axes.vlines(x, means - spreads, means + spreads, colour, linewidth=0.8)
    for null, style in {} if is_ranking(metric) else _NULLS.items():
        if np.isfinite(values := over_values(f"{metric}_{null}")).any():
            axes.plot(x, values, color=colour, **style)
            marks[f"{null} codes"] = style | {"color": MUTED}
    verdicts = [verdict_of(results, dataset, entry, metric) for entry in entries]
    if any(verdicts):
        ranges = [(found.low, found.high) if found else (np.nan, np.nan) for found in verdicts]
        axes.fill_between(x, *np.transpose(ranges), color=colour, alpha=_BAND, linewidth=0)
        marks["range of the null"] = {"color": "black", "alpha": _BAND, "linewidth": 7}
    return marks
