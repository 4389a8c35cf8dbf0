"""Tables of metrics by dataset and model: the study's Tables 4 and 5, and AMA's Tables I–III."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from statistics import fmean

from recprism.dimensions.names import STEERING_NAMES
from recprism.measures.names import BASELINE, MEASURES
from recprism.summary.comparisons import compare
from recprism.summary.metric_names import AMA_COLUMNS, label
from recprism.summary.nulls import verdict_of, why_none
from recprism.summary.results import DatasetResults, Entry, Results, Run
from recprism.summary.tables.table import Cell, Table, notes_of

_WIDEST = 6
_ABOVE = "above its nulls (p < 0.05, each value tested alone)"
_AHEAD = "ahead of every other model (paired t-tests over users, Holm's p < 0.05)"


def score_cell(results: Results, dataset: DatasetResults, model: Entry, metric: str) -> Cell:
    score = results.score(dataset, model, metric)
    source = f"{dataset.name}/{model.name}/{metric}"
    return Cell(score.mean, score.deviation, notes=notes_of(score.note), source=source)


def judged_cell(results: Results, dataset: DatasetResults, model: Entry, metric: str) -> Cell:
    """With a star if the model's verdict on this measure is "above"."""
    found = verdict_of(results, dataset, model, metric)
    star = _ABOVE if found and found.word == "above" else None
    return replace(score_cell(results, dataset, model, metric), star=star)


def effectiveness_tables(results: Results) -> Iterator[Table]:
    """With many metrics, one table for each cut-off."""
    metrics = results.ranking_metrics
    if set(AMA_COLUMNS[:2]) <= set(metrics):
        in_percent = [metric for metric in AMA_COLUMNS if metric in metrics]
        yield from (_top_n_table(results, dataset, in_percent) for dataset in results.datasets)
        metrics = [metric for metric in metrics if metric not in in_percent]
    is_wide = len(metrics) > _WIDEST
    groups = groupby(metrics, lambda metric: metric.partition("@")[2] if is_wide else "")
    for at, (cutoff, group) in enumerate(groups):
        name = f"effectiveness-at-{cutoff}" if at else "effectiveness"
        subject = f"Effectiveness at {cutoff}" if is_wide else "Effectiveness"
        yield _by_dataset(results, name, f"{subject} on the test set", list(group))


def representation_tables(results: Results) -> Iterator[Table]:
    """Scores rise with the size of a code, so only codes of one size are ranked."""
    if not results.measures:
        return
    metrics = [name for name in results.metrics if name in (*MEASURES, BASELINE)]
    metrics.sort(key=lambda name: name.startswith("informativeness"))
    rows = []
    for dataset in results.datasets:
        is_ranked = len(results.code_sizes(dataset)) == 1
        cells = [
            [judged_cell(results, dataset, m, name) for name in metrics] for m in results.models
        ]
        ranked = _ranked(
            results.models, cells, [is_ranked and name != BASELINE for name in metrics]
        )
        for model, (title, *scores) in zip(results.models, ranked, strict=True):
            rows.append([Cell(dataset.name), title, *scores, _size_cell(results, dataset, model)])
    caption = (
        f"Disentanglement and interpretability of the user codes: {over_seeds(results)}. Scores "
        "rise with the code's size, so the highest is in bold only where all codes have one size."
    )
    columns = ["Dataset", "Model", *map(label, metrics), "Code size"]
    yield Table(
        "representation",
        caption,
        columns,
        rows,
        is_grouped=True,
        is_rankable=_have_one_size(results),
    )


def steering_tables(results: Results) -> Iterator[Table]:
    metrics = [name for name in results.metrics if name in STEERING_NAMES]
    if not (metrics and results.models_with_codes):
        return
    rows = [
        [
            Cell(dataset.name),
            Cell(model.title),
            *(score_cell(results, dataset, model, m) for m in metrics),
            _ndcg_kept(results.runs_of(dataset, model)),
        ]
        for dataset in results.datasets
        for model in results.models_with_codes
    ]
    caption = (
        "The rise in a tag's share of the top 10 when its best dimension is pushed until a tenth "
        f"of the NDCG@10 is lost, averaged over tags: {over_seeds(results)}. The ceiling adds a "
        "bonus straight to the tag's items. Strengths are chosen without the test set, so the last "
        "column shows what they really cost."
    )
    yield Table(
        "steering",
        caption,
        ["Dataset", "Model", *map(label, metrics), "Test NDCG kept (%)"],
        rows,
        is_grouped=True,
    )


def _ndcg_kept(runs: list[Run]) -> Cell:
    curves = (run.files.get("steering", {}).get("curve", []) for run in runs)
    ndcgs = ({point["strength"]: point["ndcg@10"] for point in curve} for curve in curves)
    kept = [ndcg[1] / ndcg[0] for ndcg in ndcgs if ndcg.get(0)]
    return Cell(fmean(kept) if kept else None, style=".1%")


def _size_cell(results: Results, dataset: DatasetResults, model: Entry) -> Cell:
    sizes = [size for run in results.runs_of(dataset, model) if (size := run.value("code_size"))]
    return Cell(fmean(sizes) if sizes else None, style=".5g")


def _have_one_size(results: Results) -> bool:
    return len(set().union(*map(results.code_sizes, results.datasets))) == 1


def null_tables(results: Results) -> Iterator[Table]:
    """One for each measure of which the study has a null."""
    headings = {"_rotated": "Rotated", "_shuffled": "Shuffled", "_excess": "Excess"}
    for measure in MEASURES if results.models_with_codes else ():
        nulls = {
            measure + s: name for s, name in headings.items() if measure + s in results.metrics
        }
        if not nulls:
            continue
        columns = ({measure: label(measure)} if measure in results.metrics else {}) | nulls
        rows = [
            [
                Cell(dataset.name),
                Cell(model.title),
                *(score_cell(results, dataset, model, metric) for metric in columns),
                *_verdict(results, dataset, model, measure),
            ]
            for dataset in results.datasets
            for model in results.models_with_codes
        ]
        caption = (
            f"{label(measure)} against its nulls: {over_seeds(results)}. Rotated codes hold the "
            "same information on arbitrary axes, and shuffled codes hold none. The excess is the "
            "score less the rotated one, and like the score it rises with the code's size. Codes "
            "are above their nulls if they are informative and beat both (p < 0.05). The "
            "detectable excess is one that these runs would find four times in five."
        )
        header = ["Dataset", "Model", *columns.values(), "p", "Verdict", "Detectable excess"]
        yield Table(
            f"nulls-{measure}",
            caption,
            header,
            rows,
            is_grouped=True,
            is_rankable=_have_one_size(results),
        )


def _verdict(results: Results, dataset: DatasetResults, model: Entry, measure: str) -> list[Cell]:
    if found := verdict_of(results, dataset, model, measure):
        word = Cell(found.word, notes=notes_of(found.obstacle))
        return [Cell(found.p), word, Cell(found.detectable)]
    return [Cell(None, notes=notes_of(why_none(results, dataset, model, measure)))] * 3


def _ranking_cells(
    results: Results, dataset: DatasetResults, metrics: list[str]
) -> list[list[Cell]]:
    """A row for each fitted model, with a star where it is significantly ahead of all others."""
    wins = Counter(
        (row.model if row.difference > 0 else row.other, row.metric)
        for row in compare(results, dataset, metrics)
        if row.difference and row.is_significant
    )
    rivals = max(len(results.fitted_models) - 1, 1)
    return [
        [
            replace(
                score_cell(results, dataset, model, metric),
                star=_AHEAD if wins[model.name, metric] == rivals else None,
            )
            for metric in metrics
        ]
        for model in results.fitted_models
    ]


def _by_dataset(results: Results, name: str, subject: str, metrics: list[str]) -> Table:
    rows = []
    for dataset in results.datasets:
        cells = _ranking_cells(results, dataset, metrics)
        rows += [[Cell(dataset.name), *row] for row in _ranked(results.fitted_models, cells)]
    caption = f"{subject}: {over_seeds(results)}. The highest of each dataset is in bold."
    return Table(name, caption, ["Dataset", "Model", *map(label, metrics)], rows, is_grouped=True)


def _top_n_table(results: Results, dataset: DatasetResults, metrics: list[str]) -> Table:
    cells = [
        [
            replace(cell, spread=results.score(dataset, model, metric).half_width, style=".2%")
            for cell, metric in zip(row, metrics, strict=True)
        ]
        for model, row in zip(
            results.fitted_models, _ranking_cells(results, dataset, metrics), strict=True
        )
    ]
    averaged = f", each averaged over {len(results.seeds)} seeds" if results.seeds[1:] else ""
    caption = (
        f"Top-N effectiveness on the test set of {dataset.name}, in percent, ± half of the 95% "
        f"interval over users{averaged}. The highest is in bold."
    )
    columns = ["Model", *map(label, metrics)]
    return Table(f"top-n-{dataset.name}", caption, columns, _ranked(results.fitted_models, cells))


def _ranked(
    models: list[Entry], cells: list[list[Cell]], is_ranked: list[bool] | None = None
) -> list[list[Cell]]:
    """Each model's title and cells, with a ranked column's highest marked if it has a rival."""
    columns = []
    for at, column in enumerate(zip(*cells, strict=True)):
        values = [cell.value for cell in column if cell.value is not None]
        best = {max(values)} if len(values) > 1 and (is_ranked is None or is_ranked[at]) else set()
        columns.append([replace(cell, is_best=cell.value in best) for cell in column])
    titles = [Cell(model.title) for model in models]
    return [list(row) for row in zip(titles, *columns, strict=True)]


def over_seeds(results: Results) -> str:
    count = len(results.seeds)
    return f"mean ± standard deviation over {count} seeds" if count > 1 else "one seed"
