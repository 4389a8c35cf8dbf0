"""What the summaries need to know of a study, in an order that its config's keys cannot change."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from recprism.datasets.plan import DatasetPlan
from recprism.models.table import MODELS
from recprism.study.config import StudySettings
from recprism.summary.metric_names import in_order

RunFiles = Mapping[tuple[str, str, int], list[str]]


def outline(study: StudySettings, folder: str, files: RunFiles) -> dict[str, Any]:
    """`files` lists each run's result files; an unfinished run has none."""
    names = {run: sorted(Path(path).stem for path in paths) for run, paths in files.items()}
    seeds_by_files: dict[str, dict[str, list[int]]] = {}
    for (dataset, model, seed), stems in sorted(names.items()):
        seeds = seeds_by_files.setdefault(f"{dataset}/{model}", {})
        seeds.setdefault(" ".join(stems), []).append(seed)
    places = {kind: place for place, kind in enumerate(MODELS)}
    entries = [_entry(study, name) for name in sorted(study.models)]
    return {
        "name": study.name,
        "folder": folder,
        "seeds": sorted(study.seeds),
        "metrics": in_order(study.metrics),
        "datasets": [_dataset(study, name, names) for name in sorted(study.datasets)],
        "models": sorted(entries, key=lambda entry: places.get(entry["kind"], len(places))),
        "runs": seeds_by_files,
    }


def _entry(study: StudySettings, name: str) -> dict[str, Any]:
    recipe = study.recipes[next(iter(study.datasets)), name, study.seeds[0]]
    kind = next((kind for kind, path in MODELS.items() if path == recipe.path), None)
    return {
        "name": name,
        "title": recipe.model.title if name.lower() == kind else name,
        "kind": kind,
        "has_codes": recipe.model.has_codes,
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
