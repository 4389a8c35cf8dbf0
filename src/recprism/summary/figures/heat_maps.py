"""The study's Figures 1 and 2: a lower triangle of correlations for each group."""

from math import ceil
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from recprism.messages import shortened
from recprism.summary.correlations import Correlation, variable
from recprism.summary.figures.canvas import COLUMN, MUTED
from recprism.summary.metric_names import label
from recprism.summary.significance import LEVEL

Panel = dict[tuple[str, str], Correlation]

# Inches. The layout is fixed, because fitting it to the text takes longer than drawing.
_LEAST_CELL, _WIDEST_CELL = 0.28, 0.45
_LABELS, _GAP, _TITLE, _BELOW, _LEGEND = 1.2, 0.1, 0.25, 0.75, 0.68
_COLOURS = colormaps["RdBu"].with_extremes(bad=(0, 0, 0, 0))
_KEY = "* p < 0.05    ** also after correction\nNo colour: too few runs to test"


def draw_correlations(
    panels: dict[str, Panel], metrics: list[str], variant: str, width: float
) -> Figure:
    cells = max(len(metrics) - 1, 4)
    rows = ceil(len(panels) / max(int((width - _LABELS) / (cells * _LEAST_CELL + _GAP)), 1))
    columns = ceil(len(panels) / rows)
    side = min((width - _LABELS) / columns - _GAP, cells * _WIDEST_CELL)
    width = max(_LABELS + columns * (side + _GAP), COLUMN)
    height = rows * (side + _TITLE) + _BELOW + _LEGEND
    figure = Figure((width, height))

    def place(left: float, top: float, across: float, down: float) -> Axes:
        return figure.add_axes(
            (left / width, 1 - (top + down) / height, across / width, down / height)
        )

    names = [label(variable(metric, variant).partition("|")[0]) for metric in metrics]
    for at, (title, panel) in enumerate(panels.items()):
        row, column = divmod(at, columns)
        axes = place(_LABELS + column * (side + _GAP), _TITLE + row * (side + _TITLE), side, side)
        runs = max(found.n for found in panel.values())
        axes.set_title(f"{shortened(title, 18)} ({runs} runs)", loc="left")
        _triangle(axes, panel, metrics)
        is_lowest = at + columns >= len(panels)
        _name_sides(axes, names[:-1] if is_lowest else [], [] if column else names[1:])
    bar = place(width / 2 - 1.5, height - _LEGEND + 0.15, 1.0, 0.1)
    scale = ScalarMappable(Normalize(-1, 1), _COLOURS)
    figure.colorbar(scale, bar, orientation="horizontal", ticks=[-1, 0, 1], label="r")
    bar.text(1.15, 1, _KEY, transform=bar.transAxes, va="top", size=6.5)
    return figure


def _triangle(axes: Axes, panel: Panel, metrics: list[str]) -> None:
    values = np.full((len(metrics) - 1,) * 2, np.nan)
    for (x, y), found in panel.items():
        row, column = metrics.index(y) - 1, metrics.index(x)
        values[row, column] = np.nan if found.p_permutation is None else found.r
        axes.text(column + 0.5, row + 0.5, **_inscription(found), ha="center", va="center")
    axes.pcolormesh(values, cmap=_COLOURS, vmin=-1, vmax=1, edgecolors="white", linewidth=0.8)
    axes.invert_yaxis()


def _inscription(found: Correlation) -> dict[str, Any]:
    if found.r is None:
        return {"s": "–", "color": MUTED}
    text = f"{found.r:z.2f}".replace("-", "−").replace("0.", ".")
    if found.p_permutation is None:
        return {"s": text, "color": MUTED, "size": 6.5}
    stars = "*" * ((found.p_permutation < LEVEL) + found.is_significant)
    text = f"{text}\n{stars}".strip()
    return {"s": text, "color": "white" if abs(found.r) > 0.6 else "black", "size": 6.5}


def _name_sides(axes: Axes, below: list[str], beside: list[str]) -> None:
    slanted: dict[str, Any] = {"size": 7, "rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(np.arange(len(below)) + 0.5, below, **slanted)
    axes.set_yticks(np.arange(len(beside)) + 0.5, beside, size=7)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
