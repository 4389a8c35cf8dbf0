"""A study's finished runs, read from the files that its outline names and from no others."""

from copy import copy
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from recprism.dimensions.names import STEERING_NAMES
from recprism.effectiveness.names import USUAL_METRICS
from recprism.files import read_json
from recprism.measures.names import MEASURES
from recprism.measures.verdicts import Draws
from recprism.summary.metric_names import is_ranking

NOT_FINISHED = "not finished"
NO_CODES = "the model has no user codes"


@dataclass(frozen=True)
class Entry:
    """An entry under the config's `models`."""

    name: str
    title: str
    kind: str | None
    """The built-in model, or None for a lens or the user's own class."""
    has_codes: bool
    of: str | None = None
    """For a lens, the entry whose fit it reuses."""
    is_supervised: bool = False
    sweep: str | None = None
    """For one value of a sweep, or a lens of that: the config's swept entry."""
    curve: str | None = None
    """The title without the value, which the entries of one curve share."""
    setting: str | None = None
    value: str | float | None = None


@dataclass(frozen=True)
class DatasetResults:
    name: str
    folder: Path
    protocol: dict[str, Any]
    statistics: dict[str, Any]
    """Empty if no run on the dataset has finished."""
    factors: dict[int, dict[str, Any]]
    """By seed."""
    splits: dict[int, dict[str, Any]]
    """By seed."""
    loaded: dict[str, Any]
    """How the interactions were read."""
    tags: dict[str, Any]
    """How the tags and titles were read; empty until they have been."""

    @property
    def tagged_items(self) -> int | None:
        return self.tags["items_with"]["tags"] if self.tags else None


@dataclass(frozen=True)
class Run:
    dataset: DatasetResults
    model: Entry
    seed: int
    folder: Path
    files: dict[str, Any]
    """The content of each JSON file by its stem; empty if the run has not finished."""

    @property
    def key(self) -> dict[str, Any]:
        return {"dataset": self.dataset.name, "model": self.model.name, "seed": self.seed}

    def value(self, metric: str) -> float | None:
        if metric == "code_size":
            return self.files.get("model", {}).get(metric)
        return self._scores(metric).get("values", {}).get(metric)

    @property
    def draws(self) -> dict[str, Draws]:
        return self.files.get("measures", {}).get("draws", {})

    def half_width(self, metric: str) -> float | None:
        return self._scores(metric).get("half_widths", {}).get(metric)

    def reason(self, metric: str) -> str | None:
        """Why the metric has no value."""
        if not self.files:
            return NOT_FINISHED
        if not (is_ranking(metric) or self.model.has_codes):
            return NO_CODES
        return self._scores(metric).get("missing", {}).get(metric)

    def _scores(self, metric: str) -> dict[str, Any]:
        if metric in STEERING_NAMES:
            return self.files.get("steering", {})
        return self.files.get("effectiveness" if is_ranking(metric) else "measures", {})


@dataclass(frozen=True)
class Score:
    """A metric of one model on one dataset, over the seeds that have it."""

    values: list[float]
    half_width: float | None
    """Of a run's 95% interval over users, averaged over the seeds."""
    note: str | None
    """Why some or all seeds are missing."""

    @property
    def mean(self) -> float | None:
        return fmean(self.values) if self.values else None

    @property
    def deviation(self) -> float | None:
        return stdev(self.values) if len(self.values) > 1 else None


class Results:
    """Datasets, models, seeds and metrics, each in the outline's order."""

    def __init__(self, outline: dict[str, Any]) -> None:
        self.name: str = outline["name"]
        self.seeds: list[int] = outline["seeds"]
        self.metrics: list[str] = outline["metrics"]
        self.ranking_metrics = [metric for metric in self.metrics if is_ranking(metric)]
        self.measures = [metric for metric in self.metrics if metric in MEASURES]
        self.models = [Entry(**entry) for entry in outline["models"]]
        self.fitted_models = [model for model in self.models if not model.of]
        """Without the lenses, whose recommendations are their models' own."""
        self.lenses = [model for model in self.models if model.of]
        self.models_with_codes = [model for model in self.models if model.has_codes]
        self.datasets = [_read_dataset(outline["folder"], each) for each in outline["datasets"]]
        self._runs = {
            (dataset.name, model.name): _read_runs(outline, dataset, model)
            for dataset in self.datasets
            for model in self.models
        }
        self.runs = [run for runs in self._runs.values() for run in runs]

    def only(self, dataset: DatasetResults) -> Results:
        part = copy(self)
        part.datasets = [dataset]
        part.runs = [run for run in self.runs if run.dataset is dataset]
        return part

    @property
    def headline_metrics(self) -> list[str]:
        """Up to four ranking metrics: the study's at 10, or else the first of each formula."""
        if set(USUAL_METRICS) <= set(self.metrics):
            return list(USUAL_METRICS)
        preferred = sorted(
            self.ranking_metrics,
            key=lambda metric: (not metric.startswith("ndcg"), not metric.endswith("@10")),
        )
        by_formula: dict[str, str] = {}
        for metric in preferred:
            by_formula.setdefault(metric.partition("@")[0], metric)
        return list(by_formula.values())[: len(USUAL_METRICS)]

    def fitted_model(self, lens: Entry) -> Entry:
        return next(model for model in self.models if model.name == lens.of)

    def runs_of(self, dataset: DatasetResults, model: Entry) -> list[Run]:
        return self._runs[dataset.name, model.name]

    def runs_with(self, file: str) -> list[Run]:
        return [run for run in self.runs if file in run.files]

    def code_sizes(self, dataset: DatasetResults) -> set[float]:
        """Of all the finished runs that have codes."""
        runs = (run for model in self.models_with_codes for run in self.runs_of(dataset, model))
        return {size for run in runs if (size := run.value("code_size"))}

    def score(self, dataset: DatasetResults, model: Entry, metric: str) -> Score:
        runs = self.runs_of(dataset, model)
        values = [value for run in runs if (value := run.value(metric)) is not None]
        widths = [width for run in runs if (width := run.half_width(metric)) is not None]
        note = "; ".join(dict.fromkeys(filter(None, (run.reason(metric) for run in runs))))
        if 0 < len(values) < len(runs):
            note = f"over {len(values)} of {len(runs)} seeds: {note}"
        return Score(values, fmean(widths) if widths else None, note or None)


def data_files(folder: str, dataset: dict[str, Any]) -> dict[str, str]:
    """An outlined dataset's summaries, by names such as `statistics` and `41/split`."""
    names = [
        *(["statistics", "loaded"] if dataset["split_seeds"] else []),
        *(["tags"] if dataset["has_read_tags"] else []),
        *(f"{seed}/split" for seed in dataset["split_seeds"]),
        *(f"{seed}/factors" for seed in dataset["factor_seeds"]),
    ]
    return {name: f"{folder}/data/{dataset['name']}/{name}.json" for name in names}


def _read_dataset(folder: str, dataset: dict[str, Any]) -> DatasetResults:
    files = {name: read_json(Path(path)) for name, path in data_files(folder, dataset).items()}
    return DatasetResults(
        dataset["name"],
        Path(folder, "data", dataset["name"]),
        dataset["protocol"],
        statistics=files.get("statistics", {}),
        factors={seed: files[f"{seed}/factors"] for seed in dataset["factor_seeds"]},
        splits={seed: files[f"{seed}/split"] for seed in dataset["split_seeds"]},
        loaded=files.get("loaded", {}),
        tags=files.get("tags", {}),
    )


def _read_runs(outline: dict[str, Any], dataset: DatasetResults, model: Entry) -> list[Run]:
    runs = []
    for stems, seeds in outline["runs"][f"{dataset.name}/{model.name}"].items():
        for seed in seeds:
            folder = Path(outline["folder"], "runs", dataset.name, model.name, str(seed))
            files = {stem: read_json(folder / f"{stem}.json") for stem in stems.split()}
            runs.append(Run(dataset, model, seed, folder, files))
    return sorted(runs, key=lambda run: run.seed)
