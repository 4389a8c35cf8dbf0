"""The measures and their nulls for embeddings made anywhere."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from recprism.errors import InputError, suggestion
from recprism.factors.kinds import factor_frame
from recprism.factors.prediction import beats_chance
from recprism.lenses.fitting import fit_lens, sample_rows, untrained
from recprism.lenses.marks import Twin
from recprism.lenses.settings import LensKind, LensSettings
from recprism.measures.alignment import pair
from recprism.measures.explanation import Explanation, explain
from recprism.measures.inputs import read_codes, read_factors
from recprism.measures.lensed import lens_targets, measure_through
from recprism.measures.measure import Measurement
from recprism.measures.names import NAMES
from recprism.measures.printing import as_text
from recprism.measures.settings import MeasureSettings
from recprism.messages import checked, dimension_names

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_OTHER_ORDER = (
    "The rows may be in another order in the two inputs: only one has ids, so they were paired by "
    "position, and the codes predict no factor. Give both inputs ids."
)


@dataclass(repr=False)
class Audit(Measurement):
    """Each of `NAMES` is an attribute: a float, or None with the reason in `missing`."""

    users: pd.Index
    warning: str | None = None
    unit: str = "users"
    """What each row stands for."""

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
            name: pd.DataFrame(matrix, self.data.dimension_names, self.data.factors.names)
            for name, matrix in self.evaluation.matrices.items()
        }

    def plot(self) -> Figure:
        """A heat map of each matrix."""
        from recprism.measures.heat_maps import heat_maps

        if not self.matrices:
            raise InputError(f"There is nothing to plot: {self.missing['mig']}.")
        return heat_maps(self.matrices)

    def explain(self, user: object, factor: str | int) -> Explanation:
        """Why the probe gives one user one factor, by `lime` and by `shap`.

        `user` is an id, or a row number from 0 if there are no ids. `factor` is a name, or a
        position among the factors that were kept. A class of a categorical factor is named as
        in `occupation=writer`.
        """
        names = self.data.factors.target_names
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
        return as_text(self, self.unit, self.warning)


def audit(
    codes: Any,
    factors: Any,
    seed: int = 0,
    *,
    categorical: Collection[str] = (),
    lens: LensKind | Mapping[str, Any] | None = None,
    threads: int = 1,
    **settings: Any,
) -> Audit:
    """Measure how users' codes line up with their factors, beside two nulls.

    Each input has a row per user: an array, a tensor, a data frame or a file. Rows are paired by
    id when both have ids. A factor is binary, a class or a quantity; name in `categorical` those
    whose numbers stand for classes. A `lens` gives the codes new axes first. Other keywords are
    the fields of `MeasureSettings`; `rotations=0, shuffles=0` skips the nulls.
    """
    chosen = checked(MeasureSettings, settings)
    if seed < 0 or threads < 1:
        raise InputError("The seed must be at least 0, and threads at least 1.")

    code_table, factor_table = read_codes(codes), read_factors(factors)
    pairs = pair(code_table, factor_table)
    classes = [categorical] if isinstance(categorical, str) else categorical
    typed = factor_frame(factor_table.frame.iloc[pairs.factor_rows], classes)
    if isinstance(factors, pd.DataFrame):
        typed.attrs = factors.attrs
    frame = pd.DataFrame(code_table.values[pairs.code_rows], pairs.users, code_table.names)
    if lens is None:
        kind, twin = _marked_lens(codes, pairs.users)
    else:
        lens_settings = checked(LensSettings, lens)
        kind = lens_settings.kind
        frame, twin = _through_lens(frame, typed, lens_settings, seed)
    measured, rows = measure_through(kind, twin, frame, typed, chosen, seed, threads=threads)
    measured.notes[:0] = [pairs.note, *code_table.notes, *factor_table.notes]
    warning = _OTHER_ORDER if pairs.one_side_has_ids and _is_at_chance(measured) else None
    if warning:
        measured.notes.insert(0, warning)
    return Audit(**vars(measured), users=pairs.users[rows], warning=warning)


def _marked_lens(codes: Any, users: pd.Index) -> tuple[str | None, Twin | None]:
    """The lens that a model's `user_codes` came through, if any."""
    marked: Any = codes.attrs.get("lens") if isinstance(codes, pd.DataFrame) else None
    if marked != "sae":
        return marked, None
    if not getattr(marked, "twin", None) or not users.isin(marked.users).all():
        raise InputError(
            "These are codes of the sae lens, whose verdict needs its untrained twin. Audit the "
            'model\'s `user_codes()` directly, or the codes before the lens with `lens="sae"`.'
        )
    return marked, lambda seed: marked.twin(seed)[marked.users.get_indexer(users)]


def _through_lens(
    codes: pd.DataFrame, factors: pd.DataFrame, settings: LensSettings, seed: int
) -> tuple[pd.DataFrame, Twin | None]:
    states, rows = codes.to_numpy(), sample_rows(np.arange(len(codes)))
    targets = lens_targets(factors).set_axis(codes.index).iloc[rows]
    lensed = fit_lens(states[rows], settings, seed, targets).codes(states)
    frame = pd.DataFrame(lensed, codes.index, dimension_names(lensed.shape[1]))
    if twin_settings := untrained(settings):
        return frame, lambda other: fit_lens(states[rows], twin_settings, other).codes(states)
    return frame, None


def _is_at_chance(measured: Measurement) -> bool:
    """One target in ten may beat chance by luck."""
    evaluation = measured.evaluation
    beaten = [
        beats_chance(probe.held_out_auc, target)
        for probe, target in zip(evaluation.probes, evaluation.factors.targets, strict=False)
    ]
    return bool(beaten) and sum(beaten) <= len(beaten) // 10
