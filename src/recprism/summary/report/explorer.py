"""What the page's explorer of dimensions reads."""

from typing import Any

from recprism.summary.dimensions import described_dimensions, other_seeds
from recprism.summary.results import Results, Run

_SHOWN = (
    *("dimension", "name", "variance_share", "stability"),
    *("high_tags", "high_items", "low_tags", "low_items"),
)
_MOST_LISTS = 100_000  # about 5 MB


def explorer_data(results: Results) -> dict[str, Any] | None:
    """A list holds places in `items`, which all models share, so that the page stays small."""
    runs = results.runs_with("dimensions")
    if not runs:
        return None
    items: dict[tuple[str, str, str], int] = {}
    models = [_model(results, run, items, _MOST_LISTS // len(runs)) for run in runs]
    lenses = [at for at, run in enumerate(runs) if run.model.of and not run.model.is_supervised]
    return {"models": models, "items": list(items), "first": lenses[0] if lenses else 0}


def _model(
    results: Results, run: Run, items: dict[tuple[str, str, str], int], most_lists: int
) -> dict[str, Any]:
    described = described_dimensions(results, run)
    examples = run.files["dimensions"]["examples"] or {"amounts": [], "users": [], "items": {}}
    places = {
        item: items.setdefault((item, about["title"], ", ".join(about["tags"])), len(items))
        for item, about in examples["items"].items()
    }
    room = most_lists // max(len(examples["amounts"]) * len(examples["users"]), 1)
    by_variance = sorted(described, key=lambda row: -row["variance_share"])
    with_slider = {row["dimension"] for row in by_variance[:room]}
    users = [
        user
        | {
            "lists": {
                dimension: [[places[item] for item in top] for top in lists]
                for dimension, lists in user["lists"].items()
                if dimension in with_slider
            }
        }
        for user in examples["users"]
    ]
    where = f" on {run.dataset.name}" if results.datasets[1:] else ""
    return {
        "title": f"{run.model.title}{where}",
        "run": f"results/{results.name}/runs/{run.dataset.name}/{run.model.name}/{run.seed}",
        "dimensions": [{key: row[key] for key in _SHOWN} for row in described],
        "has_other_seeds": bool(other_seeds(results, run)),
        "amounts": examples["amounts"],
        "users": users,
    }
