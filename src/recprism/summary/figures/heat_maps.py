"""The study's Figures 1 and 2: a lower triangle of correlations for each group."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from recprism.messages import shortened
from recprism.summary.correlations import Correlation, variable
from recprism.summary.figures.canvas import MUTED
from recprism.summary.metric_names import label
from recprism.summary.significance import LEVEL

Panel = dict[tuple[str, str], Correlation]

# Inches. The layout is fixed, because fitting it to the text takes longer than drawing.
_CELL, _LABELS, _GAP, _TITLE, _BAR = 0.46, 1.45, 0.25, 0.4, 0.75
_COLOURS = colormaps["RdBu"].with_extremes(bad=(0, 0, 0, 0))


def draw_correlations(panels: dict[str, Panel], metrics: list[str], variant: str) -> Figure:
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    rows = -(-len(panels) // columns)
    side = _CELL * max(len(metrics) - 1, 4)
    width = _LABELS + columns * (side + _GAP) + _BAR
    height = rows * (side + _TITLE) + _LABELS * 0.75
    figure = Figure((width, height))

    def place(left: float, top: float, across: float) -> Axes:
        return figure.add_axes(
            (left / width, 1 - (top + side) / height, across / width, side / height)
        )

    names = [label(variable(metric, variant).partition("|")[0]) for metric in metrics]
    for at, (title, panel) in enumerate(panels.items()):
        row, column = divmod(at, columns)
        axes = place(_LABELS + column * (side + _GAP), _TITLE + row * (side + _TITLE), side)
        runs = max(found.n for found in panel.values())
        axes.set_title(f"{shortened(title, 24)} ({runs} runs)", loc="left")
        _triangle(axes, panel, metrics)
        is_lowest = at + columns >= len(panels)
        _name_sides(axes, names[:-1] if is_lowest else [], [] if column else names[1:])
    bar = place(width - _BAR, _TITLE, 0.12)
    scale = ScalarMappable(Normalize(-1, 1), _COLOURS)
    figure.colorbar(scale, bar, ticks=[-1, -0.5, 0, 0.5, 1]).outline.set_visible(False)
    bar.set_title("r")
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
        return {"s": text, "color": MUTED, "size": 7}
    text += "*" * ((found.p_permutation < LEVEL) + found.is_significant)
    return {"s": text, "color": "white" if abs(found.r) > 0.6 else "black", "size": 7}


def _name_sides(axes: Axes, below: list[str], beside: list[str]) -> None:
    slanted: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(np.arange(len(below)) + 0.5, below, **slanted)
    axes.set_yticks(np.arange(len(beside)) + 0.5, beside, size=7.5)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
