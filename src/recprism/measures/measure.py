"""Every representation measure of a set of codes, beside its two nulls."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from recprism.factors.prediction import beats_chance
from recprism.lenses.marks import Twin
from recprism.measures.evaluation import Evaluation, UndefinedError, random_stream
from recprism.measures.names import BASELINE, MEASURES, NAMES
from recprism.measures.preparation import Prepared, note, prepare, rotate, shuffle
from recprism.measures.settings import MeasureSettings
from recprism.measures.verdicts import Draws, Verdict, judge, why_no_verdict

# Each null, with the setting that counts its draws. Only a sparse autoencoder has the last.
_NULLS = {"rotated": "rotations", "shuffled": "shuffles", "untrained": "shuffles"}

# A value, or the reason why there is none.
_Outcome = float | str
_Scores = dict[str, _Outcome]
_Draw = Callable[[np.random.Generator], np.ndarray]


@dataclass
class Measurement:
    """Each name that was asked for is in `values`, or in `missing` with the reason."""

    values: dict[str, float]
    missing: dict[str, str]
    draws: dict[str, Draws]
    judgements: dict[str, Verdict]
    notes: list[str]
    data: Prepared = field(repr=False)
    evaluation: Evaluation = field(repr=False)

    @property
    def verdicts(self) -> dict[str, str]:
        """Whether each measure is "above", "within" or "below" its nulls."""
        return {name: verdict.word for name, verdict in self.judgements.items()}

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "values": self.values,
            "missing": self.missing,
            "verdicts": self.verdicts,
            "judgements": {name: asdict(verdict) for name, verdict in self.judgements.items()},
            "draws": self.draws,
            "dimensions": self.data.dimension_names,
            "factors": self.data.factors.names,
            "matrices": {name: rows.tolist() for name, rows in self.evaluation.matrices.items()},
            "notes": self.notes,
        }


def measure(
    codes: np.ndarray,
    dimension_names: Sequence[str],
    factors: pd.DataFrame,
    settings: MeasureSettings,
    seed: int,
    names: Collection[str] = NAMES,
    threads: int = 1,
    why_no_factors: str | None = None,
    twin: Twin | None = None,
) -> Measurement:
    """Measure users × dimensions codes against a typed frame of factors, row by row.

    A null is measured exactly as the real codes are, probe search included. A value depends on
    the seed, and neither on `threads` nor on which other names were asked for.
    """
    data = prepare(codes, dimension_names, factors, why_no_factors)
    real = Evaluation(data.codes, data.factors, settings, (seed, 0, 0))
    outcomes: _Scores = dict.fromkeys(NAMES, data.obstacle or "it was not asked for")
    draws: dict[str, Draws] = {}
    judgements = {}
    if not data.obstacle:
        scores, nulls = _score_all(real, _null_codes(data, twin), names, threads)
        outcomes |= scores | _summaries(scores, nulls)
        outcomes[BASELINE] = _length_baseline(factors, data.factors.names)
        draws = _complete_draws(scores, nulls)
        for name in _asked_with(names, "_p", "_rotated_sd"):
            failure = next((o for o in _of(name, scores, nulls) if isinstance(o, str)), None)
            if reason := failure or why_no_verdict(name, draws):
                outcomes[f"{name}_p"] = reason
            else:
                judgements[name] = judge(name, [draws])
                outcomes[f"{name}_p"] = judgements[name].p
    asked = {name: outcomes[name] for name in NAMES if name in names}
    return Measurement(
        values={name: value for name, value in asked.items() if isinstance(value, float)},
        missing={name: reason for name, reason in asked.items() if isinstance(reason, str)},
        draws=draws,
        judgements=judgements,
        notes=data.notes + _probe_notes(real),
        data=data,
        evaluation=real,
    )


def _asked_with(names: Collection[str], *suffixes: str) -> list[str]:
    return [m for m in MEASURES if any(m + suffix in names for suffix in suffixes)]


def _null_codes(data: Prepared, twin: Twin | None) -> dict[str, _Draw]:
    draws: dict[str, _Draw] = {
        "rotated": partial(rotate, data.codes),
        "shuffled": partial(shuffle, data.codes),
    }
    if twin:
        draws["untrained"] = lambda rng: data.like_codes(twin(int(rng.integers(2**31))))
    return draws


def _score_all(
    real: Evaluation, nulls: dict[str, _Draw], names: Collection[str], threads: int
) -> tuple[_Scores, dict[str, list[_Scores]]]:
    """The scores that the names need: of the real codes, and of each draw of each null."""
    judged = _asked_with(names, "_p", "_rotated_sd")
    gate = ["informativeness"] if judged else []
    wanted = {
        "rotated": {*judged, *_asked_with(names, "_rotated", "_excess")},
        "shuffled": {*judged, *gate, *_asked_with(names, "_shuffled", "_shuffled_sd")},
        "untrained": set(judged if "untrained" in nulls else ()),
    }
    # One BLAS thread for each task: a sum's last digits depend on how it is divided.
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        scores = pool.submit(_scores, real, {*judged, *gate, *_asked_with(names, "", "_excess")})
        draws = {
            null: [
                pool.submit(_null_scores, real, nulls[null], null, draw, wanted[null])
                for draw in range(getattr(real.settings, setting) if wanted[null] else 0)
            ]
            for null, setting in _NULLS.items()
        }
        try:
            return scores.result(), {null: [d.result() for d in draws[null]] for null in draws}
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C does not wait for every null


def _scores(evaluation: Evaluation, measures: set[str]) -> _Scores:
    outcomes: _Scores = {}
    for name in filter(measures.__contains__, MEASURES):
        try:
            outcomes[name] = evaluation.score(name)
        except UndefinedError as reason:
            outcomes[name] = str(reason)
    return outcomes


def _null_scores(
    real: Evaluation, make: _Draw, null: str, draw: int, measures: set[str]
) -> _Scores:
    seed = (real.seed[0], 1 + list(_NULLS).index(null), draw)
    codes = make(random_stream(seed, "codes"))
    return _scores(Evaluation(codes, real.factors, real.settings, seed), measures)


def _drawn(name: str, draws: list[_Scores]) -> list[Any]:
    return [draw[name] for draw in draws if name in draw]


def _of(name: str, scores: _Scores, nulls: dict[str, list[_Scores]]) -> list[_Outcome]:
    """A measure's outcomes: for the real codes, and then for every draw."""
    return _drawn(name, [scores, *(draw for draws in nulls.values() for draw in draws)])


def _complete_draws(scores: _Scores, nulls: dict[str, list[_Scores]]) -> dict[str, Draws]:
    return {
        name: Draws(
            score=score,
            rotated=_drawn(name, nulls["rotated"]),
            shuffled=_drawn(name, nulls["shuffled"]),
            untrained=_drawn(name, nulls["untrained"]),
        )
        for name, score in scores.items()
        if isinstance(score, float) and all(isinstance(o, float) for o in _of(name, scores, nulls))
    }


def _summaries(scores: _Scores, nulls: dict[str, list[_Scores]]) -> _Scores:
    """Each null's mean and deviation, and the excess over the rotations."""
    outcomes: _Scores = {}
    for name in MEASURES:
        for null in ("rotated", "shuffled"):
            mean, spread = _mean_and_spread(_drawn(name, nulls[null]), _NULLS[null])
            outcomes |= {f"{name}_{null}": mean, f"{name}_{null}_sd": spread}
        if name in scores:
            outcomes[f"{name}_excess"] = _difference(scores[name], outcomes[f"{name}_rotated"])
    return outcomes


def _mean_and_spread(draws: list[_Outcome], setting: str) -> tuple[_Outcome, _Outcome]:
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


def _length_baseline(factors: pd.DataFrame, measured: list[str]) -> _Outcome:
    """Factors made from interactions carry their own baselines."""
    known = {each["name"]: each.get("length_baseline") for each in factors.attrs.get("factors", [])}
    baselines: list[Any] = [known.get(name) for name in measured]
    return fmean(baselines) if all(baselines) else "the lengths of the histories are not known"


def _probe_notes(real: Evaluation) -> list[str]:
    factors = real.factors
    at_chance = [
        not beats_chance(probe.held_out_auc, target)
        for probe, target in zip(real.probes, factors.targets, strict=False)
    ]
    notes = note("Predicted no better than chance", factors.target_names, at_chance)
    for name, matrix in real.matrices.items():
        if name != "mutual_information":
            heading = f"Left out of the scores of the {name} matrix, where no dimension counts"
            notes += note(heading, factors.names, matrix.sum(axis=0) == 0)
    return notes
