"""Which dimensions each factor's probe relies on, and in which direction."""

from collections.abc import Iterator

import numpy as np

from recprism.dimensions.stability import standardised
from recprism.files import read_indexed
from recprism.summary.results import DatasetResults, Results, Run
from recprism.summary.tables.table import Cell, Table

_MOST_DIMENSIONS = 24
_LEAST_SHOWN = 0.005


def factor_maps(results: Results, dataset: DatasetResults, seed: int) -> Iterator[Table]:
    for run in results.runs_with("measures"):
        has_matrix = run.files["measures"]["matrices"].get("importance")
        if run.dataset is dataset and run.seed == seed and has_matrix:
            yield _factor_map(run)


def _factor_map(run: Run) -> Table:
    """Of a wide code, the most important dimensions."""
    measures = run.files["measures"]
    importance = np.array(measures["matrices"]["importance"])
    shown = np.sort(np.argsort(-importance.sum(axis=1), kind="stable")[:_MOST_DIMENSIONS])
    dimensions = [measures["dimensions"][at] for at in shown]
    signs = _signs(run, dimensions)
    rows = [
        [Cell(factor), *map(_cell, shares, signs.get(factor, np.zeros(len(shown))), strict=True)]
        for factor, shares in zip(measures["factors"], importance[shown].T, strict=True)
    ]
    part = f", {len(shown)} of {len(importance)} dimensions" if len(shown) < len(importance) else ""
    name = f"map-{run.dataset.name}-{run.model.name}-{run.seed}"
    caption = f"{run.model.title}, seed {run.seed}{part}"
    return Table(name, caption, ["Factor", *dimensions], rows, is_rankable=False)


def _cell(share: float, sign: float) -> Cell:
    style = "+.0%" if sign and share >= _LEAST_SHOWN else "z.0%"
    return Cell(float(share * (sign or 1)), style=style)


def _signs(run: Run, dimensions: list[str]) -> dict[str, np.ndarray]:
    """Of each factor's correlation with the dimensions. Classes have no order, and so no sign."""
    factors = read_indexed(run.dataset.folder / str(run.seed) / "factors.parquet")
    codes = read_indexed(run.folder / "codes.parquet").loc[factors.index, dimensions]
    standard = standardised(codes.to_numpy())
    notes = run.dataset.factors[run.seed]["factors"]
    classes = [factor["name"] for factor in notes if factor["kind"] == "categorical"]
    ordered = factors.drop(columns=classes, errors="ignore").select_dtypes(["number", "bool"])
    values = ordered.astype(float)
    covariances = (values - values.mean()).fillna(0).to_numpy().T @ standard
    return dict(zip(values.columns, np.sign(covariances), strict=True))
