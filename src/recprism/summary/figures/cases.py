"""AMA's Figures 5 and 6: a user's history, the facets that attend to it, and their top 10."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from recprism.messages import shortened
from recprism.summary.figures.canvas import MUTED
from recprism.summary.palette import COLOURS

# Inches, which are also the axes' units.
_LINE, _HEAD = 0.19, 0.5
_HISTORY, _FACETS, _LIST = 2.3, 3.4, 4.4
_TITLE_LENGTH = 34
_IDLE = "#d4d4d4"


def draw_cases(cases: list[dict[str, Any]], width: float) -> Figure:
    heights = [_LINE * max(len(c["history"]), len(c["recommendations"]), 6) for c in cases]
    total = sum(heights) + len(cases) * _HEAD + 0.1
    figure = Figure((width, total))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(total, 0))
    axes.set_axis_off()
    top = _HEAD
    for case, height in zip(cases, heights, strict=True):
        _headings(axes, case, top - 0.15)
        _case(axes, case, top, height)
        top += height + _HEAD
    return figure


def _headings(axes: Axes, case: dict[str, Any], y: float) -> None:
    shown, length = len(case["history"]), case["history_length"]
    part = f" ({shown} of {length} items)" if shown < length else ""
    user = f"User {shortened(case['user'], 10)}{part or ', history'}"
    axes.text(_HISTORY - 0.05, y, user, ha="right", weight="bold")
    axes.text(_FACETS, y, "Facets", ha="center", weight="bold")
    axes.text(_LIST + 0.05, y, "Recommendations", weight="bold")


def _case(axes: Axes, case: dict[str, Any], top: float, height: float) -> None:
    def spaced(count: int) -> np.ndarray:
        return top + height * (np.arange(count) + 0.5) / max(count, 1)

    history = sorted(case["history"], key=lambda item: np.argmax(item["attention"]))
    attention = np.array([item["attention"] for item in history])
    listed = case["recommendations"]
    items, facets, ranks = spaced(len(history)), spaced(attention.shape[1]), spaced(len(listed))
    for item, y in zip(history, items, strict=True):
        title = shortened(item["title"], _TITLE_LENGTH)
        axes.text(_HISTORY - 0.05, y, title, ha="right", va="center", size=7.5)
    for rank, (item, y) in enumerate(zip(listed, ranks, strict=True), 1):
        text = f"{rank}. {shortened(item['title'], _TITLE_LENGTH)}{' ✓' if item['hit'] else ''}"
        axes.text(_LIST + 0.05, y, text, va="center", size=7.5, weight=700 if item["hit"] else 400)
    for facet, y in enumerate(facets):
        ends = [end for item, end in zip(listed, ranks, strict=True) if item["facet"] == facet + 1]
        colour = COLOURS[facet % len(COLOURS)] if ends else _IDLE
        inward = [_curve(_HISTORY, start, _FACETS, y) for start in items]
        outward = [_curve(_FACETS, y, _LIST, end) for end in ends]
        widths = [*(3 * attention[:, facet] / attention.max()), *[1.2] * len(ends)]
        lines = LineCollection(inward + outward, linewidths=widths, colors=colour, alpha=0.65)
        lines.set_zorder(2 if ends else 1)
        axes.add_collection(lines)
        ring = {"boxstyle": "circle", "fc": "white", "ec": colour, "lw": 2}
        ink = "black" if ends else MUTED
        axes.text(_FACETS, y, str(facet + 1), ha="center", va="center", color=ink, bbox=ring)


def _curve(x: float, y: float, to_x: float, to_y: float) -> np.ndarray:
    along = np.linspace(0, 1, 24)
    return np.column_stack([x + (to_x - x) * along, y + (to_y - y) * along**2 * (3 - 2 * along)])
