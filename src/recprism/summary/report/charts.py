"""Small charts that only the report shows. Its template draws them, so they fit any screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

from recprism.summary.correlations import Correlations, within_subjects
from recprism.summary.metric_names import label
from recprism.summary.palette import model_colours
from recprism.summary.report.wording import number
from recprism.summary.results import DatasetResults, Results, Run

_FAINT = "#c4c4c4"


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    points: Sequence[Sequence[float]]
    is_line: bool = True
    is_dashed: bool = False


class Axis:
    """Round ticks around some values."""

    def __init__(self, name: str, values: list[float]) -> None:
        low, high = min(values), max(values)
        if high - low < 1e-9:
            low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
        unit = 10 ** floor(log10((high - low) / 4))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= (high - low) / 4)
        step = max(step, 1) if all(float(value).is_integer() for value in values) else step
        self.name = name
        self.ticks = [step * at for at in range(floor(low / step), ceil(high / step) + 1)]

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


class Chart:
    def __init__(self, title: str, x: str, y: str, series: list[Series]) -> None:
        self.title, self.series = title, series
        self.x = Axis(x, [point[0] for each in series for point in each.points])
        self.y = Axis(y, [point[1] for each in series for point in each.points])


def scatter_plots(
    results: Results, correlations: Correlations, dataset: DatasetResults
) -> list[Chart]:
    """The runs behind the headline correlations, with the slope that all models share."""
    models = [model for model in results.models_with_codes if not model.is_supervised]
    charts, colours, x = [], model_colours(results), "disentanglement"
    for y in [*results.headline_metrics[:1], "lime_global", "shap_global", "code_size"]:
        found = correlations.find("dataset", dataset.name, x, y)
        if found is None or found.r is None:
            continue
        pairs = {m: _points(results.runs_of(dataset, m), x, y) for m in models}
        pairs = {model: points for model, points in pairs.items() if len(points)}
        subjects = [model.name for model, points in pairs.items() for _ in points]
        across, up = within_subjects(subjects, np.concatenate(list(pairs.values()))).T
        series = []
        for model, points in pairs.items():
            ends, centre = np.array([points[:, 0].min(), points[:, 0].max()]), points.mean(axis=0)
            line = [ends, centre[1] + (ends - centre[0]) * (across @ up) / (across @ across)]
            series.append(Series(model.title, colours[model], np.transpose(line).tolist()))
            series.append(Series(model.title, colours[model], points.tolist(), is_line=False))
        title = f"{label(y)}: r = {number(found.r, '.2f')}"
        charts.append(Chart(title, label(x), label(y), series))
    return charts


def _points(runs: list[Run], x: str, y: str) -> np.ndarray:
    points = np.array([[run.value(x), run.value(y)] for run in runs], float)
    return points[~np.isnan(points).any(axis=1)]


def steering_curves(results: Results, dataset: DatasetResults) -> list[Chart]:
    """A tag's share of the top 10 against NDCG as the push grows, averaged over tags and seeds."""
    series = []
    for model, colour in model_colours(results).items():
        runs = results.runs_of(dataset, model)
        curves = [run.files.get("steering", {}).get("curve") for run in runs]
        points = [[[p["share"], p["ndcg@10"]] for p in curve] for curve in curves if curve]
        if points and not np.isnan(mean := np.array(points, float).mean(axis=0)).any():
            series.append(
                Series(
                    model.title,
                    colour,
                    mean.tolist(),
                    is_dashed=not model.of and bool(results.lenses),
                )
            )
    title = "From no push to twice the chosen strength"
    return [Chart(title, "The tag's share of the top 10", "Test NDCG@10", series)] if series else []


def tuning_curves(results: Results, dataset: DatasetResults) -> Iterator[Chart]:
    """Each model's first search: the best score so far, then every trial's training."""
    colours, runs = model_colours(results), _first_runs(results, dataset)
    if not runs:
        return
    metric = f"Validation {label(runs[0].files['tuning']['metric'])}"
    progress = [Series(run.model.title, colours[run.model], _best_so_far(run)) for run in runs]
    yield Chart("Best score so far", "Trial", metric, progress)
    for run in runs:
        tuning = run.files["tuning"]
        series = [
            Series(
                f"trial {at}, {trial['status']}",
                colours[run.model] if trial["score"] == tuning["score"] else _FAINT,
                trial["curve"],
            )
            for at, trial in enumerate(tuning["trials"], 1)
            if trial["curve"]
        ]
        if series:
            series.sort(key=lambda each: each.colour != _FAINT)
            yield Chart(f"{run.model.title}, seed {run.seed}", "Epoch", metric, series)


def _best_so_far(run: Run) -> list[list[float]]:
    trials = run.files["tuning"]["trials"]
    scores = [trial["score"] if trial["status"] == "finished" else None for trial in trials]
    best = np.fmax.accumulate(np.array(scores, float))
    return [[at, score] for at, score in enumerate(best.tolist(), 1) if not np.isnan(score)]


def _first_runs(results: Results, dataset: DatasetResults) -> list[Run]:
    runs = ([r for r in results.runs_of(dataset, m) if "tuning" in r.files] for m in results.models)
    return [found[0] for found in runs if found]
