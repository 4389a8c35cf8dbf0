"""Tables that describe the datasets, the models' sizes and AMA's facets."""

from collections.abc import Iterator
from statistics import fmean

from recprism.summary.csv_files import STATISTICS
from recprism.summary.results import NOT_FINISHED, Results, Run
from recprism.summary.tables.table import Cell, Table, notes_of


def dataset_table(results: Results) -> Table:
    rows = [
        [
            Cell(dataset.name, notes=() if dataset.statistics else (NOT_FINISHED,)),
            *(
                Cell(dataset.statistics.get(name), style=".3%" if name == "sparsity" else ",")
                for name in STATISTICS
            ),
            Cell(dataset.tagged_items, style=","),
        ]
        for dataset in results.datasets
    ]
    columns = ["Users", "Items", "Interactions", "Min. per user", "Min. per item", "Sparsity (%)"]
    return Table(
        "datasets", "The datasets after filtering.", ["Dataset", *columns, "Tagged items"], rows
    )


def parameter_table(results: Results) -> Table:
    rows = [
        [Cell(dataset.name), Cell(model.title), *_sizes(results.runs_of(dataset, model))]
        for dataset in results.datasets
        for model in results.models
    ]
    caption = "The fitted models' parameters and the dimensions of their user codes"
    caption += ", averaged over seeds." if results.seeds[1:] else "."
    columns = ["Dataset", "Model", "Parameters", "Code size"]
    return Table("parameters", caption, columns, rows, is_grouped=True)


def _sizes(runs: list[Run]) -> list[Cell]:
    fitted = [run.files["model"] for run in runs if run.files]
    if not fitted:
        return [Cell(None, notes=(NOT_FINISHED,))] * 2
    note = f"over {len(fitted)} of {len(runs)} seeds: {NOT_FINISHED}"
    notes = notes_of(note if len(fitted) < len(runs) else None)
    parameters, size = (fmean(m[name] for m in fitted) for name in ("parameters", "code_size"))
    return [Cell(parameters, style=",.0f", notes=notes), Cell(size or None, None, ".5g", notes)]


def facet_tables(results: Results) -> Iterator[Table]:
    """AMA's Tables C.1–C.3, with the facets side by side."""
    for run in results.runs_with("facets"):
        facets = run.files["facets"]["facets"]
        columns, rows = ["Rank"], []
        for facet in facets:
            tags = f": {', '.join(facet['tags'])}" if facet["tags"] else ""
            columns += [f"Facet {facet['facet']}{tags}", f"Count {facet['facet']}"]
        for rank, items in enumerate(zip(*(facet["items"] for facet in facets), strict=True), 1):
            pairs = [(Cell(item["title"]), Cell(item["count"], style=",")) for item in items]
            rows.append([Cell(rank, style="d"), *(cell for pair in pairs for cell in pair)])
        caption = (
            f"The items that each facet of {run.model.title} attends to most on {run.dataset.name} "
            f"(seed {run.seed}), under the tags that characterise them. The count is the number "
            "of users who have the item in their history."
        )
        lists = {frozenset(item["title"] for item in facet["items"]) for facet in facets}
        if len(lists) < len(facets):
            caption += " Facets that list the same items did not separate in training."
        yield Table(f"facets-{run.dataset.name}-{run.model.name}", caption, columns, rows)
