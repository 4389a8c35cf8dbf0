"""The plain records of a study: a row for each value, dataset, factor, run or trial."""

import json
from itertools import product
from typing import Any

from recprism.sheets import Sheet
from recprism.summary.nulls import verdict_of, why_none
from recprism.summary.results import NOT_FINISHED, Results

STATISTICS = (
    "users",
    "items",
    "interactions",
    "min_user_interactions",
    "min_item_interactions",
    "sparsity",
)
_RUN = ("dataset", "model", "seed")
_SHARED_SETTINGS = (
    "latent_dim",
    "hidden_layers",
    "batch_size",
    "epochs",
    "learning_rate",
    "l2",
    "beta",
    "keep_probability",
    "prior_std",
)
_TRIAL = ("proposed_by", "status", "score", "epochs", "seconds")


def metrics(results: Results) -> Sheet:
    rows = [
        run.key
        | {
            "metric": metric,
            "value": run.value(metric),
            "reason": run.reason(metric),
            "half_width": run.half_width(metric),
        }
        for run in results.runs
        for metric in results.metrics
    ]
    return Sheet(_RUN, rows)


def verdicts(results: Results) -> Sheet:
    """A row for each dataset, model and measure, over all seeds."""
    rows = []
    for dataset, model in product(results.datasets, results.models_with_codes):
        for measure in results.measures:
            row: dict[str, Any] = {"dataset": dataset.name, "model": model.name, "measure": measure}
            if found := verdict_of(results, dataset, model, measure):
                row |= {"verdict": found.word, "p": found.p, "low": found.low, "high": found.high}
                rows.append(row | {"detectable": found.detectable, "reason": found.obstacle})
            else:
                rows.append(row | {"reason": why_none(results, dataset, model, measure)})
    columns = ["dataset", "model", "measure", "verdict", "p", "low", "high", "detectable", "reason"]
    return Sheet(columns, rows)


def datasets(results: Results) -> Sheet:
    rows = [
        {"dataset": dataset.name}
        | {name: dataset.statistics.get(name) for name in STATISTICS}
        | {"reason": None if dataset.statistics else NOT_FINISHED}
        | {"tagged_items": dataset.tagged_items}
        for dataset in results.datasets
    ]
    return Sheet([], rows)


def factors(results: Results) -> Sheet:
    rows = []
    for dataset in results.datasets:
        for seed, notes in dataset.factors.items():
            key = {"dataset": dataset.name, "seed": seed}
            rows += [
                key
                | {"factor": factor["name"], "tags": "; ".join(factor["tags"])}
                | {
                    name: factor[name]
                    for name in ("prevalence", "kept", "reason", "kind", "length_baseline")
                }
                for factor in notes["factors"]
            ] or [key | {"reason": notes["reason"]}]
    return Sheet(
        [
            "dataset",
            "seed",
            "factor",
            "prevalence",
            "kept",
            "reason",
            "tags",
            "kind",
            "length_baseline",
        ],
        rows,
    )


def hyperparameters(results: Results) -> Sheet:
    """In the layout that `tuning.table` reads."""
    runs = [run for run in results.runs if not run.model.of]
    rows = [run.key | _cells(run.files.get("model", {}).get("settings", {})) for run in runs]
    further = sorted({name for row in rows for name in row} - {*_RUN, *_SHARED_SETTINGS})
    for run, row in zip(runs, rows, strict=True):
        if tuning := run.files.get("tuning"):
            row[f"validation_{tuning['metric']}"] = tuning["score"]
        elif not run.files:
            row["reason"] = NOT_FINISHED
    return Sheet([*_RUN, *_SHARED_SETTINGS, *further], rows)


def trials(results: Results) -> Sheet:
    rows = [
        run.key
        | {"trial": number, "metric": run.files["tuning"]["metric"]}
        | _cells(trial["settings"])
        | {name: trial[name] for name in _TRIAL}
        for run in results.runs_with("tuning")
        for number, trial in enumerate(run.files["tuning"]["trials"], 1)
    ]
    return Sheet([*_RUN, "trial", "metric", *_TRIAL], rows)


def _cells(settings: dict[str, Any]) -> dict[str, Any]:
    """A list or a mapping is never tuned, so it gets a column that `tuning.table` ignores."""
    return dict(
        (f"{name}_json", json.dumps(value)) if isinstance(value, list | dict) else (name, value)
        for name, value in settings.items()
    )
