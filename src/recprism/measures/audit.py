"""The measures and their nulls for embeddings made anywhere."""

import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd
from pydantic import ValidationError

from recprism.errors import InputError, suggestion
from recprism.measures.alignment import pair
from recprism.measures.explanation import Explanation, explain
from recprism.measures.inputs import read_codes, read_factors
from recprism.measures.measure import Measurement, measure
from recprism.measures.names import MEASURES, NAMES
from recprism.measures.settings import MeasureSettings
from recprism.messages import describe

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LEGEND = (
    "rotated: the same information on random axes. shuffled: no information. Each is a mean ± "
    "deviation. An excess within twice the rotated deviation is no sign that the axes matter. "
    "Informativeness is held-out ROC AUC, where 0.5 is chance."
)
_WIDTH = 88


@dataclass(repr=False)
class Audit(Measurement):
    """Each of `NAMES` is an attribute: a float, or None with the reason in `missing`."""

    users: pd.Index

    def __getattr__(self, name: str) -> float | None:
        if name not in NAMES:
            raise AttributeError(f"An audit has no attribute {name!r}", name=name, obj=self)
        return self.values.get(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *NAMES]

    @property
    def matrices(self) -> dict[str, pd.DataFrame]:
        """`importance`, `lime`, `shap` and `mutual_information`, each dimensions × factors."""
        return {
            name: pd.DataFrame(matrix, self.data.dimension_names, self.data.factor_names)
            for name, matrix in self.evaluation.matrices.items()
        }

    def plot(self) -> "Figure":
        """A heat map of each matrix."""
        from recprism.measures.heat_maps import heat_maps

        if not self.matrices:
            raise InputError(f"There is nothing to plot: {self.missing['mig']}.")
        return heat_maps(self.matrices)

    def explain(self, user: object, factor: str | int) -> Explanation:
        """Why the probe gives one user one factor, by `lime` and by `shap`.

        `user` is an id, or a row number from 0 if there are no ids. `factor` is a name, or a
        position among the factors that were kept.
        """
        names = self.data.factor_names
        if not names:
            raise InputError(f"There is nothing to explain: {self.missing['informativeness']}.")
        if isinstance(factor, int) and 0 <= factor < len(names):
            factor = names[factor]
        if factor not in names:
            raise InputError(f"No factor {factor!r} was measured. {suggestion(str(factor), names)}")
        found = self.users[self.data.rows] == str(user)
        if not found.any():
            raise InputError(f"There is no user {user!r}. The ids begin {list(self.users[:3])}.")
        return explain(self, int(found.argmax()), str(user), str(factor))

    def __repr__(self) -> str:
        def cell(name: str, form: str = ".3f") -> str:
            spread = self.values.get(f"{name}_sd")
            mean = format(self.values[name], form) if name in self.values else "–"
            return mean if spread is None else f"{mean} ± {spread:.3f}"

        rows = [("", "value", "rotated", "excess", "shuffled")] + [
            (m, cell(m), cell(f"{m}_rotated"), cell(f"{m}_excess", "+.3f"), cell(f"{m}_shuffled"))
            for m in MEASURES
        ]
        absent: dict[str, dict[str, None]] = {}
        for name, reason in self.missing.items():
            base = next(m for m in MEASURES if name.startswith(m))
            absent.setdefault(reason, {})[base if base in self.missing else "nulls"] = None
        remarks = [f"Missing ({', '.join(names)}): {why}." for why, names in absent.items()]
        users, dimensions = self.data.codes.shape
        return "\n".join(
            [
                f"users: {users}, dimensions: {dimensions}, factors: {len(self.data.factor_names)}",
                "",
                *("{:<16}{:>7}{:>16}{:>9}{:>16}".format(*row) for row in rows),
                "",
                *(textwrap.fill(text, _WIDTH) for text in [_LEGEND, *self.notes, *remarks]),
            ]
        )


def audit(codes: Any, factors: Any, seed: int = 0, *, threads: int = 1, **settings: Any) -> Audit:
    """Measure how users' codes line up with their binary factors, beside two nulls.

    Each input has a row per user: an array, a tensor, a data frame, or the path of a .npy, CSV
    or Parquet file. Rows are paired by id when both have ids. Other keywords are the fields of
    `MeasureSettings`; `rotations=0, shuffles=0` skips the nulls.
    """
    try:
        chosen = MeasureSettings(**settings)
    except ValidationError as error:
        raise InputError(describe(error, MeasureSettings)) from None
    if seed < 0 or threads < 1:
        raise InputError("The seed must be at least 0, and threads at least 1.")
    code_columns, factor_columns = read_codes(codes), read_factors(factors)
    pairs = pair(code_columns, factor_columns)
    measured = measure(
        code_columns.values[pairs.code_rows],
        factor_columns.values[pairs.factor_rows].astype(bool),
        code_columns.names,
        factor_columns.names,
        chosen,
        seed,
        threads=threads,
    )
    measured.notes[:0] = [pairs.note, *code_columns.notes, *factor_columns.notes]
    return Audit(**vars(measured), users=pairs.users)
