"""Our values beside a paper's, where dataset and protocol are the paper's."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from typing import Any

import yaml

from recprism.summary.metric_names import is_ranking, label
from recprism.summary.results import DatasetResults, Entry, Results
from recprism.summary.tables.scores import score_cell
from recprism.summary.tables.table import Cell, Table, notes_of

_COUNTS = ("users", "items", "interactions")
# Removing repeated pairs lowers the counts a little; another release changes them more.
_COUNT_TOLERANCE = 0.15


def reproduction_tables(results: Results) -> Iterator[Table]:
    papers = yaml.safe_load(files(__package__).joinpath("published.yaml").read_bytes())
    for dataset in results.datasets:
        for paper in papers:
            for source, published in paper["datasets"].items():
                published = paper | published | {"source": source}
                if _matches(dataset, published) and (table := _table(results, dataset, published)):
                    yield table


def _matches(dataset: DatasetResults, published: dict[str, Any]) -> bool:
    protocol = dataset.protocol
    if protocol["ratios"]:
        return False
    if _has_counts(dataset, published, tolerance=0):
        return protocol["split"] == published["split"] or (
            protocol["split"] == "given" and published["split"] == "temporal"
        )
    return (
        all(protocol[key] == published[key] for key in ("source", "split"))
        and max(protocol["min_rating"] or 1, 1) == published["min_rating"]
        and protocol["min_user_interactions"] == published["core"]
        and protocol["min_item_interactions"] == published["core"]
        and _has_counts(dataset, published, _COUNT_TOLERANCE)
    )


def _has_counts(dataset: DatasetResults, published: dict[str, Any], tolerance: float) -> bool:
    pairs = zip(_COUNTS, published["counts"], strict=True)
    return all(abs(dataset.statistics.get(name, 0) - n) <= tolerance * n for name, n in pairs)


def _table(results: Results, dataset: DatasetResults, published: dict[str, Any]) -> Table | None:
    values = {
        model: dict(zip(published["metrics"], published["values"][model.kind], strict=False))
        for model in results.models
        if model.kind in published["values"] and _stands_for_its_kind(model, results)
    }
    metrics = [
        metric
        for metric in published["metrics"]
        if metric in results.metrics and any(row.get(metric) is not None for row in values.values())
    ]
    if not metrics:
        return None
    rows = []
    for model, theirs in values.items():
        ours = [replace(score_cell(results, dataset, model, m), spread=None) for m in metrics]
        changes = [
            _change(cell.value, theirs.get(metric), _why(dataset, model, metric, published))
            for cell, metric in zip(ours, metrics, strict=True)
        ]
        lines = {"published": [Cell(theirs.get(m)) for m in metrics], "ours": ours}
        for name, cells in (lines | {"change (%)": changes}).items():
            rows.append([Cell(model.title), Cell(name), *cells])
    caption = f"Reproduction of {published['citation']} on {dataset.name}."
    caption = " ".join([caption, *_remarks(dataset, published)])
    columns = ["Model", "Value", *map(label, metrics)]
    return Table(
        f"reproduction-{dataset.name}", caption, columns, rows, is_grouped=True, is_rankable=False
    )


def _stands_for_its_kind(model: Entry, results: Results) -> bool:
    """Of several entries of one model, the one under the model's own name is compared."""
    is_alone = sum(other.kind == model.kind for other in results.models) == 1
    return is_alone or model.name.lower() == model.kind


def _change(ours: Any, theirs: float | None, notes: tuple[str, ...]) -> Cell:
    if ours is None or theirs is None:
        return Cell(None)
    return Cell(ours / theirs - 1 if theirs else None, style="+z.1%", notes=notes)


def _why(
    dataset: DatasetResults, model: Entry, metric: str, published: dict[str, Any]
) -> tuple[str, ...]:
    """The known causes of a difference."""
    notes, protocol = published["notes"], dataset.protocol
    if is_ranking(metric):
        return notes_of(notes.get(model.kind))
    has_their_tags = protocol["genome"] == published.get("genome", False)
    has_their_tags &= not protocol["own_factors"]
    draws_as_many = protocol["lime_samples"] == published["lime_samples"]
    return notes_of(
        notes["factors" if has_their_tags else "other_factors"],
        notes["lime"] if metric == "lime_global" and not draws_as_many else None,
    )


def _remarks(dataset: DatasetResults, published: dict[str, Any]) -> Iterator[str]:
    if not _has_counts(dataset, published, tolerance=0):
        ours = " / ".join(f"{dataset.statistics[name]:,}" for name in _COUNTS)
        theirs = " / ".join(f"{count:,}" for count in published["counts"])
        yield f"Users / items / interactions are {ours} here and {theirs} in the paper."
        yield from notes_of(published["notes"].get("counts"))
    yield from notes_of(published["notes"].get(dataset.protocol["split"]))
