"""The dimension × factor matrices as heat maps."""

import io
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from recprism.messages import shortened

_TITLES = {
    "importance": "Probe importance",
    "lime": "Mean |LIME|",
    "shap": "Mean |SHAP|",
    "mutual_information": "Mutual information",
}
_MAX_DIMENSIONS = 40
_MAX_FACTORS = 60
_LABEL_LENGTH = 32
_CELL_INCHES = 0.2


class _NotebookFigure(Figure):
    """Shows itself in a notebook without pyplot, whose global state a library should not use."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def heat_maps(matrices: dict[str, pd.DataFrame]) -> Figure:
    """Factors down and dimensions across. Of wide codes, the most important dimensions."""
    first = next(iter(matrices.values()))
    leading = first.sum(axis=1).nlargest(_MAX_DIMENSIONS).index
    dimensions = first.index[first.index.isin(leading)]
    factors = first.columns[:_MAX_FACTORS]
    columns = min(2, len(matrices))
    rows = -(-len(matrices) // columns)
    size = (
        2.2 + columns * (1.2 + _CELL_INCHES * max(len(dimensions), 8)),
        rows * (1.2 + _CELL_INCHES * max(len(factors), 6)),
    )
    figure = _NotebookFigure(size, dpi=150, layout="constrained")
    for index, (name, matrix) in enumerate(matrices.items()):
        axes = figure.add_subplot(rows, columns, index + 1, title=_TITLES[name])
        image = axes.imshow(matrix.loc[dimensions, factors].T, "viridis", aspect="auto", vmin=0)
        text: dict[str, Any] = {"parse_math": False, "usetex": False, "fontsize": 8}
        axes.set_xticks(range(len(dimensions)), _short(dimensions), rotation=90, **text)
        axes.set_yticks(range(len(factors)), _short(factors), **text)
        axes.tick_params(labelleft=index % columns == 0)
        whole = "entropy" if name == "mutual_information" else "total"
        figure.colorbar(image, label=f"share of the factor's {whole}")
    if (len(dimensions), len(factors)) != first.shape:
        figure.suptitle(
            f"The {len(dimensions)} most important of {len(first)} dimensions, "
            f"and the first {len(factors)} of {first.shape[1]} factors"
        )
    return figure


def _short(names: pd.Index) -> list[str]:
    return [shortened(name, _LABEL_LENGTH) for name in names]
