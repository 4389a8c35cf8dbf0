"""What all figures share: their style, their panels and their files."""

from collections.abc import Iterable, Mapping
from math import ceil
from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D

PAGE, COLUMN = 7.0, 3.3
"""In inches, the widths of the text and of one column in a paper of two columns."""
PAGE_HEIGHT = 9.0
MUTED = "#666666"
_FALLBACK_FONTS = (
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "Arial Unicode MS",
)
_STYLE: dict[Any, Any] = {
    "font.size": 7.5,
    "axes.titlesize": 8,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "figure.dpi": 200,
    "text.hinting": "none",  # so that text is as wide in both formats as in the layout
    "text.parse_math": False,
}


def panels(
    count: int, width: float, size: tuple[float, float], names: float = 0, groups: int = 1
) -> tuple[Figure, list[list[Axes]]]:
    """A figure of this width, and `count` panels for each group, which starts a new row.

    All lengths are inches. `size` is the least width of a panel and its height, and `names` the
    room for the rows' names.
    """
    rows = ceil(count / max(int((width - names) / size[0]), 1))
    columns = ceil(count / rows)
    width = min(width, max(COLUMN, names + 2 * columns * size[0]))
    layout = ConstrainedLayoutEngine(w_pad=0.05)
    figure = Figure((width, groups * rows * size[1] + 0.45), layout=layout)
    grid = figure.subplots(groups * rows, columns, squeeze=False).reshape(groups, -1)
    for axes in grid[:, count:].flat:
        axes.remove()
    return figure, grid[:, :count].tolist()


def starts_row(axes: Axes) -> bool:
    place = axes.get_subplotspec()
    return place is None or place.is_first_col()


def add_legend(figure: Figure, marks: Mapping[str, dict[str, Any]]) -> None:
    """Below the panels. `marks` has the style of each name."""
    handles = [Line2D([], [], **style) for style in marks.values()]
    widest = 0.55 + 0.062 * max(map(len, marks))
    columns = max(int(figure.get_figwidth() / widest), 1)
    figure.legend(
        handles, list(marks), loc="outside lower center", ncols=columns, columnspacing=1, fontsize=7
    )


def say(axes: Axes, text: str) -> None:
    """Give the reason why a panel is empty."""
    centred: dict[str, Any] = {"ha": "center", "va": "center", "transform": axes.transAxes}
    axes.text(0.5, 0.5, fill(text, 28), color=MUTED, **centred)


def write_figures(folder: Path, drawings: Iterable[tuple[str, Figure]]) -> None:
    """Each by its path without a suffix. `drawings` is lazy, so that they get the style."""
    folder.mkdir(parents=True, exist_ok=True)
    fonts = ["DejaVu Sans", *(font for font in _FALLBACK_FONTS if font in get_font_names())]
    with matplotlib.rc_context(_STYLE | {"font.family": fonts}):
        for name, figure in drawings:
            if layout := figure.get_layout_engine():
                layout.execute(figure)  # once, and not for each format
                figure.set_layout_engine(None)
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            figure.savefig(folder / f"{name}.png")
            figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
