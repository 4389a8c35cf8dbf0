"""Paired t-tests over users between each two models of a dataset."""

from dataclasses import dataclass, fields
from functools import cache
from itertools import combinations
from math import inf, sqrt

import numpy as np

from recprism.files import read_parquet
from recprism.sheets import Sheet
from recprism.summary.results import NOT_FINISHED, DatasetResults, Entry, Results, Run
from recprism.summary.significance import Hypothesis, adjust, critical_t, holm, two_sided_p


@dataclass
class Comparison(Hypothesis):
    dataset: str
    metric: str
    model: str
    other: str
    difference: float | None = None
    """The mean over users of `model` minus `other`."""
    half_width: float | None = None
    p: float | None = None
    p_adjusted: float | None = None
    users: int = 0
    seeds: int = 0
    reason: str | None = None

    @property
    def p_to_adjust(self) -> float | None:
        return self.p

    def test(self, differences: np.ndarray) -> None:
        self.users = len(differences)
        if self.users < 2:
            self.reason = "fewer than two users have a test item"
            return
        self.difference = float(differences.mean())
        error = float(differences.std(ddof=1)) / sqrt(self.users)
        self.half_width = critical_t(self.users - 1) * error
        t = self.difference / error if error else inf if self.difference else 0
        self.p = two_sided_p(t, self.users - 1)


def comparisons(results: Results) -> Sheet:
    rows = [
        vars(row)
        for dataset in results.datasets
        for row in compare(results, dataset, results.ranking_metrics)
    ]
    return Sheet([field.name for field in fields(Comparison)], rows)


def compare(results: Results, dataset: DatasetResults, metrics: list[str]) -> list[Comparison]:
    """A user's seeds are not independent, so their mean is one observation."""
    rows: dict[str, list[Comparison]] = {m: [] for m in metrics if not m.startswith("coverage")}

    @cache
    def per_user(model: Entry, seeds: frozenset[int]) -> dict[str, np.ndarray]:
        runs = [run for run in results.runs_of(dataset, model) if run.seed in seeds]
        return _means_over_seeds(runs, list(rows))

    def finished(model: Entry) -> frozenset[int]:
        return frozenset(run.seed for run in results.runs_of(dataset, model) if run.files)

    for model, other in combinations(results.fitted_models, 2):
        seeds = finished(model) & finished(other)
        for metric, family in rows.items():
            row = Comparison(dataset.name, metric, model.name, other.name, seeds=len(seeds))
            if seeds:
                row.test(per_user(model, seeds)[metric] - per_user(other, seeds)[metric])
            else:
                row.reason = NOT_FINISHED
            family.append(row)
    for family in rows.values():
        adjust(family, holm)
    return [row for family in rows.values() for row in family]


def _means_over_seeds(runs: list[Run], metrics: list[str]) -> dict[str, np.ndarray]:
    """Users in order of first appearance, which the splits decide and not the model."""
    tables = [read_parquet(run.folder / "per_user.parquet") for run in runs]
    tables = [table for table in tables if len(table)]
    numbers: dict[str, int] = {}
    ids = (user for table in tables for user in table["user"].to_pylist())
    users = np.array([numbers.setdefault(user, len(numbers)) for user in ids], int)
    return {
        metric: np.bincount(users, np.concatenate([[], *(table[metric] for table in tables)]))
        / np.bincount(users)
        for metric in metrics
    }
