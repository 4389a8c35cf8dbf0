"""What all figures share: their style, their panels and their files."""

from collections.abc import Iterable
from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.layout_engine import ConstrainedLayoutEngine

from recprism.summary.figures.plans import FigurePlan

MUTED = "#666666"
_FALLBACK_FONTS = (
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "Arial Unicode MS",
)
_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "text.parse_math": False,
}


def panels(rows: int, columns: int, size: tuple[float, float], **shared: Any) -> tuple[Figure, Any]:
    """A figure and its grid of axes; `size` is that of one panel, in inches."""
    figure = Figure(
        (columns * size[0] + 1, rows * size[1] + 0.4), layout=ConstrainedLayoutEngine(w_pad=0.08)
    )
    return figure, figure.subplots(rows, columns, squeeze=False, **shared)


def say(axes: Axes, text: str) -> None:
    """Give the reason why a panel is empty."""
    centred: dict[str, Any] = {"ha": "center", "va": "center", "transform": axes.transAxes}
    axes.text(0.5, 0.5, fill(text, 28), color=MUTED, **centred)


def write_figures(folder: Path, drawings: Iterable[tuple[FigurePlan, Figure]]) -> None:
    """`drawings` is lazy, so that each figure is made under the style."""
    folder.mkdir(parents=True, exist_ok=True)
    fonts = ["DejaVu Sans", *(font for font in _FALLBACK_FONTS if font in get_font_names())]
    with matplotlib.rc_context(_STYLE | {"font.family": fonts}):
        for plan, figure in drawings:
            if layout := figure.get_layout_engine():
                layout.execute(figure)  # once, and not for each format
                figure.set_layout_engine(None)
            figure.savefig(folder / f"{plan.name}.png")
            figure.savefig(folder / f"{plan.name}.pdf", metadata={"CreationDate": None})
