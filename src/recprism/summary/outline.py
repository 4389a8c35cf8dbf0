"""What the summaries need to know of a study, in an order that its config's keys cannot change."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from recprism.datasets.plan import DatasetPlan
from recprism.models.table import MODELS
from recprism.study.config import StudySettings
from recprism.summary.metric_names import in_order

_LENS_TITLES = {"ica": "ICA", "tags": "tags", "sae": "SAE"}

RunFiles = Mapping[tuple[str, str, int], list[str]]


def outline(study: StudySettings, folder: str, files: RunFiles) -> dict[str, Any]:
    """`files` lists each run's result files; an unfinished run has none."""
    names = {run: sorted(Path(path).stem for path in paths) for run, paths in files.items()}
    seeds_by_files: dict[str, dict[str, list[int]]] = {}
    for (dataset, model, seed), stems in sorted(names.items()):
        seeds = seeds_by_files.setdefault(f"{dataset}/{model}", {})
        seeds.setdefault(" ".join(stems), []).append(seed)
    places = {kind: place for place, kind in enumerate(MODELS)}
    entries = {name: _entry(study, name) for name in study.models}

    def place(entry: dict[str, Any]) -> tuple[int, str, bool, str]:
        """A lens follows its model."""
        fitted = entries[entry["of"] or entry["name"]]
        return (
            places.get(fitted["kind"], len(places)),
            fitted["name"],
            bool(entry["of"]),
            entry["name"],
        )

    return {
        "name": study.name,
        "folder": folder,
        "seeds": sorted(study.seeds),
        "metrics": in_order(study.metrics),
        "datasets": [_dataset(study, name, names) for name in sorted(study.datasets)],
        "models": sorted(entries.values(), key=place),
        "runs": seeds_by_files,
    }


def _entry(study: StudySettings, name: str) -> dict[str, Any]:
    recipe = study.recipes[next(iter(study.datasets)), name, study.seeds[0]]
    kind = next((kind for kind, path in MODELS.items() if path == recipe.path), None)
    entry = study.models[name]
    title = recipe.model.title if name.lower() == kind else name
    if entry.of and entry.lens:
        alike = [
            o
            for o in study.models.values()
            if o.of == entry.of and o.lens and o.lens.kind == entry.lens.kind
        ]
        usual = f"{_entry(study, entry.of)['title']} + {_LENS_TITLES[entry.lens.kind]}"
        title, kind = name if alike[1:] else usual, None
    is_supervised = bool(entry.lens and entry.lens.kind == "tags")
    return {
        "name": name,
        "title": f"{entry.title or title}{' (supervised)' * is_supervised}",
        "kind": kind,
        "has_codes": recipe.model.has_codes,
        "of": entry.of,
        "is_supervised": is_supervised,
    }


def _dataset(study: StudySettings, name: str, files: RunFiles) -> dict[str, Any]:
    """Asks only for data files that finished runs prove to exist, unless all have finished."""
    settings, measures = study.datasets[name], study.measures_for(name)
    plan = DatasetPlan(settings)
    runs = [(seed, stems) for (dataset, _, seed), stems in files.items() if dataset == name]
    with_factors = {seed for seed, stems in runs if "measures" in stems or all(files.values())}
    return {
        "name": name,
        "protocol": {
            **plan.filtering,
            "source": None if settings.interactions else settings.source,
            "split": plan.splitting.method,
            "ratios": plan.splitting.ratios,
            "factor_kind": plan.factors.kind,
            "min_share": plan.factors.min_share,
            "genome": bool(settings.genome),
            "own_factors": bool(settings.user_factors),
            **measures.model_dump(include={"probe", "lime_samples", "rotations", "shuffles"}),
        },
        "split_seeds": sorted({seed for seed, stems in runs if stems}),
        "has_read_tags": bool(with_factors),
        "factor_seeds": sorted(with_factors) if study.representation_measures else [],
    }
