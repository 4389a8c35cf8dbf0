"""Every representation measure of a set of codes, beside its two nulls."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from recprism.measures.evaluation import Evaluation, UndefinedError, random_stream
from recprism.measures.names import MEASURES, NAMES
from recprism.measures.preparation import Prepared, note, prepare, rotate, shuffle
from recprism.measures.probes import beats_chance
from recprism.measures.settings import MeasureSettings

# Each null's suffix, the setting that counts its draws, and what it does to the codes.
_NULLS = {"_rotated": ("rotations", rotate), "_shuffled": ("shuffles", shuffle)}

# A value, or the reason why there is none.
_Outcome = float | str


@dataclass
class Measurement:
    """Each name that was asked for is in `values`, or in `missing` with the reason."""

    values: dict[str, float]
    missing: dict[str, str]
    notes: list[str]
    data: Prepared = field(repr=False)
    evaluation: Evaluation = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "values": self.values,
            "missing": self.missing,
            "dimensions": self.data.dimension_names,
            "factors": self.data.factor_names,
            "matrices": {name: rows.tolist() for name, rows in self.evaluation.matrices.items()},
            "notes": self.notes,
        }


def measure(
    codes: np.ndarray,
    factors: np.ndarray,
    dimension_names: Sequence[str],
    factor_names: Sequence[str],
    settings: MeasureSettings,
    seed: int,
    names: Collection[str] = NAMES,
    threads: int = 1,
    why_no_factors: str | None = None,
) -> Measurement:
    """Measure users × dimensions codes against users × factors booleans.

    A null is measured exactly as the real codes are, probe search included. A value depends on
    the seed, and neither on `threads` nor on which other names were asked for.
    """
    data = prepare(codes, factors, dimension_names, factor_names, why_no_factors)
    real = Evaluation(data.codes, data.factors, settings, (seed, 0, 0))
    if data.obstacle:
        outcomes: dict[str, _Outcome] = dict.fromkeys(NAMES, data.obstacle)
    else:
        outcomes = _outcomes(real, names, threads)
    asked = {name: outcomes[name] for name in NAMES if name in names}
    return Measurement(
        values={name: value for name, value in asked.items() if isinstance(value, float)},
        missing={name: reason for name, reason in asked.items() if isinstance(reason, str)},
        notes=data.notes + _probe_notes(real, data),
        data=data,
        evaluation=real,
    )


def _outcomes(real: Evaluation, names: Collection[str], threads: int) -> dict[str, _Outcome]:
    def needed(*suffixes: str) -> list[str]:
        return [m for m in MEASURES if any(m + suffix in names for suffix in suffixes)]

    wanted = {
        "_rotated": needed("_rotated", "_rotated_sd", "_excess"),
        "_shuffled": needed("_shuffled", "_shuffled_sd"),
    }
    # One BLAS thread for each task: a sum's last digits depend on how it is divided.
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        pending = pool.submit(_scores, real, needed("", "_excess"))
        draws = {
            null: [
                pool.submit(_null_scores, real, null, draw, wanted[null])
                for draw in range(getattr(real.settings, setting) if wanted[null] else 0)
            ]
            for null, (setting, _) in _NULLS.items()
        }
        try:
            outcomes = pending.result()
            for null, (setting, _) in _NULLS.items():
                for name in wanted[null]:
                    mean, spread = _summary([draw.result()[name] for draw in draws[null]], setting)
                    outcomes |= {name + null: mean, f"{name}{null}_sd": spread}
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C does not wait for every null
    for name in needed("_excess"):
        outcomes[f"{name}_excess"] = _difference(outcomes[name], outcomes[f"{name}_rotated"])
    return outcomes


def _scores(evaluation: Evaluation, measures: list[str]) -> dict[str, _Outcome]:
    outcomes: dict[str, _Outcome] = {}
    for name in measures:
        try:
            outcomes[name] = evaluation.score(name)
        except UndefinedError as reason:
            outcomes[name] = str(reason)
    return outcomes


def _null_scores(real: Evaluation, null: str, draw: int, names: list[str]) -> dict[str, _Outcome]:
    seed = (real.seed[0], 1 + list(_NULLS).index(null), draw)
    _, transform = _NULLS[null]
    codes = transform(real.codes, random_stream(seed, "codes"))
    return _scores(Evaluation(codes, real.factors, real.settings, seed), names)


def _summary(draws: list[_Outcome], setting: str) -> tuple[_Outcome, _Outcome]:
    """The mean and the sample standard deviation, if every draw has a value."""
    reasons = [draw for draw in draws if isinstance(draw, str)]
    if reasons or not draws:
        reason = reasons[0] if reasons else f"{setting} is 0"
        return reason, reason
    values = np.array(draws)
    spread = float(values.std(ddof=1)) if len(values) > 1 else f"a spread needs two {setting}"
    return float(values.mean()), spread


def _difference(value: _Outcome, null: _Outcome) -> _Outcome:
    if isinstance(value, str):
        return value
    return null if isinstance(null, str) else value - null


def _probe_notes(real: Evaluation, data: Prepared) -> list[str]:
    at_chance = [
        not beats_chance(probe.held_out_auc, held)
        for probe, held in zip(real.probes, data.factors.T, strict=False)
    ]
    notes = note("Predicted no better than chance", data.factor_names, at_chance)
    for name, matrix in real.matrices.items():
        if name != "mutual_information":
            heading = f"Left out of the scores of the {name} matrix, where no dimension counts"
            notes += note(heading, data.factor_names, matrix.sum(axis=0) == 0)
    return notes
