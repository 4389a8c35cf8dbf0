"""Repeated-measures correlations between metrics over runs (Bakdash and Marusich 2017)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import combinations
from math import inf, sqrt

import numpy as np

from recprism.measures.names import MEASURES
from recprism.sheets import Sheet
from recprism.summary.metric_names import is_ranking
from recprism.summary.results import Results, Run
from recprism.summary.seed_test import permute_seeds
from recprism.summary.significance import LEVEL, Hypothesis, adjust, benjamini_hochberg, two_sided_p

PLAIN, SIZE_HELD, EXCESS = VARIANTS = ("plain", "code_size_held", "excess")
INTERPRETABILITY = ("lime_global", "shap_global")
_ROUNDING = 1e-10
_FAMILIES = ("measures", "mixed", "ranking")  # by the number of ranking metrics in a pair


@dataclass
class Correlation(Hypothesis):
    by: str
    group: str
    x: str
    y: str
    r: float | None = None
    p: float | None = None
    """The paper's, which assumes equal spreads and independent runs. Nothing is based on it."""
    n: int = 0
    dof: int | None = None
    low: float | None = None
    high: float | None = None
    p_adjusted: float | None = None
    variant: str = PLAIN
    reason: str | None = None
    p_permutation: float | None = None
    family: str | None = None

    @property
    def p_to_adjust(self) -> float | None:
        return self.p_permutation

    def estimate(
        self,
        subjects: Sequence[str],
        seeds: Sequence[int],
        values: np.ndarray,
        fitted: Sequence[str] | None = None,
    ) -> None:
        """From a row per run: x, y and, optionally, a quantity to hold constant.

        `fitted` names the subject whose fit each run uses. A model and its lenses count as one
        run, and are permuted together.
        """
        fitted = subjects if fitted is None else fitted
        self.n = len(set(zip(fitted, seeds, strict=True)))
        if len(set(fitted)) < 2:
            subject = "model" if self.by == "dataset" else "dataset"
            self.reason = f"fewer than two {subject}s have both values"
            return
        scale = np.abs(values).max(axis=0) * _ROUNDING
        centred = within_subjects(subjects, values)
        pair, freedom = centred[:, :2], self.n - len(set(fitted)) - 1
        if values.shape[1] > 2 and (held := centred[:, 2]).any():
            pair, freedom = pair - np.outer(held, held @ pair) / (held @ held), freedom - 1
        lengths = np.linalg.norm(pair, axis=0)
        if freedom < 1:
            self.reason = "the seeds are too few"
        elif (constant := lengths <= scale[:2]).any():
            self.reason = f"{self.x if constant[0] else self.y} does not vary between seeds"
        else:
            r = float(np.clip(pair[:, 0] @ pair[:, 1] / lengths.prod(), -1, 1))
            self.r, self.dof = r, freedom
            self.p = two_sided_p(r * sqrt(freedom / (1 - r * r)) if abs(r) < 1 else inf, freedom)
            self._test(subjects, seeds, pair)

    def _test(self, subjects: Sequence[str], seeds: Sequence[int], pair: np.ndarray) -> None:
        rows, columns = (np.unique(keys, return_inverse=True)[1] for keys in (subjects, seeds))
        x, y = grids = np.full((2, rows.max() + 1, columns.max() + 1), np.nan)
        grids[:, rows, columns] = pair.T
        test = permute_seeds(x, y, share_seeds=self.by == "dataset")
        if test.least_p < LEVEL:
            self.p_permutation, self.low, self.high = test.p, test.low, test.high
        else:
            self.reason = "the runs are too few for a test"


def within_subjects(subjects: Sequence[str], values: np.ndarray) -> np.ndarray:
    """Each row less the mean of its subject's rows."""
    labels, centred = np.array(subjects), values.astype(float)
    for subject in set(subjects):
        centred[labels == subject] -= values[labels == subject].mean(axis=0)
    return centred


def variable(metric: str, variant: str) -> str:
    """A metric's name in a variant, so that `by`, `group`, `x` and `y` identify one row."""
    if variant == SIZE_HELD:
        return f"{metric}|code_size"
    return f"{metric}_excess" if variant == EXCESS and metric in MEASURES else metric


class Correlations:
    """Every pair of a study's metrics, within each dataset and within each model with codes."""

    def __init__(self, results: Results) -> None:
        models = [model for model in results.models_with_codes if not model.is_supervised]
        self.groups = {
            "dataset": {dataset.name: dataset.name for dataset in results.datasets},
            "model": {model.name: model.title for model in models},
        }
        """The title of each group."""
        runs = [run for run in results.runs if run.model in models]
        self.rows = [
            row
            for by, groups in self.groups.items()
            for group in groups
            for variant in VARIANTS
            for row in _correlate(
                by, group, variant, [run for run in runs if run.key[by] == group], results
            )
        ]
        self._by_key = {(row.by, row.group, frozenset([row.x, row.y])): row for row in self.rows}

    def find(self, by: str, group: str, x: str, y: str, variant: str = PLAIN) -> Correlation | None:
        """The row of two metrics in either order, if the study has both."""
        pair = frozenset([variable(x, variant), variable(y, variant)])
        return self._by_key.get((by, group, pair))

    def sheet(self) -> Sheet:
        return Sheet([field.name for field in fields(Correlation)], list(map(vars, self.rows)))


def _steering(results: Results) -> list[str]:
    return ["steering"] if "steering" in results.metrics else []


def _pairs(results: Results, variant: str) -> Iterator[tuple[str, str]]:
    if variant == EXCESS:
        excesses = [metric for metric in results.metrics if metric.endswith("_excess")]
        pairs = combinations([*results.ranking_metrics, *_steering(results), *excesses], 2)
        return (pair for pair in pairs if pair[1] in excesses)
    size = ["code_size"] if variant == PLAIN else []
    return combinations(
        [*results.ranking_metrics, *results.measures, *_steering(results), *size], 2
    )


def _family(pair: tuple[str, str], results: Results) -> str:
    """The report's own questions are one family.

    The other pairs go by kind: ranking metrics agree with each other trivially, which would loosen
    a joint correction.
    """
    names = {name.removesuffix("_excess") for name in pair}
    partners = [*results.headline_metrics[:1], *INTERPRETABILITY]
    if any(names == {"disentanglement", partner} for partner in partners):
        return "main"
    return _FAMILIES[sum(map(is_ranking, pair))]


def _correlate(
    by: str, group: str, variant: str, runs: list[Run], results: Results
) -> list[Correlation]:
    subjects = np.array([run.key["model" if by == "dataset" else "dataset"] for run in runs])
    fitted = (
        np.array([run.model.of or run.model.name for run in runs]) if by == "dataset" else subjects
    )
    seeds = np.array([run.seed for run in runs])
    columns = {
        name: np.array([run.value(name) for run in runs], float)
        for name in [*results.metrics, "code_size"]
    }
    rows, families = [], defaultdict(list)
    for pair in _pairs(results, variant):
        held = ["code_size"] if variant == SIZE_HELD else []
        values = np.column_stack([columns[name] for name in [*pair, *held]])
        complete = ~np.isnan(values).any(axis=1)
        x, y = (variable(name, variant) if held else name for name in pair)
        row = Correlation(by, group, x, y, variant=variant)
        row.estimate(
            subjects[complete].tolist(),
            seeds[complete].tolist(),
            values[complete],
            fitted[complete].tolist(),
        )
        if not complete.any():
            reasons = (run.reason(name) for run in runs for name in pair)
            row.reason = next(filter(None, reasons), row.reason)
        rows.append(row)
        row.family = _family(pair, results)
        families[row.family].append(row)
    for family in families.values():
        adjust(family, benjamini_hochberg)
    return rows
