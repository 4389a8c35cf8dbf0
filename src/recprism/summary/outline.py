"""What the summaries need to know of a study, with datasets and models in the config's order."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from recprism.datasets.plan import DatasetPlan
from recprism.models.table import MODELS
from recprism.study.config import StudySettings
from recprism.study.model_entries import Recipe
from recprism.study.sweeps import SweptEntry, value_text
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
    return {
        "name": study.name,
        "folder": folder,
        "seeds": sorted(study.seeds),
        "metrics": in_order(study.metrics),
        "datasets": [_dataset(study, name, names) for name in study.datasets],
        "models": [_entry(study, name) for name in study.models],
        "runs": seeds_by_files,
    }


def _entry(study: StudySettings, name: str) -> dict[str, Any]:
    entry, recipe = study.models[name], _recipe(study, name)
    is_supervised = bool(entry.lens and entry.lens.kind == "tags")
    title = _title(study, name) + " (supervised)" * is_supervised
    described = {
        "name": name,
        "title": title,
        "kind": None if entry.of else _kind(recipe),
        "has_codes": recipe.model.has_codes,
        "of": entry.of,
        "is_supervised": is_supervised,
    }
    if not isinstance(entry, SweptEntry):
        return described
    point = entry.point
    return described | {
        "title": f"{title}, {point.setting} = {value_text(point.value)}",
        "sweep": _name_in_config(study, study.fitted_entry(name)),
        "curve": title,
        "setting": point.setting,
        "value": point.value,
    }


def _title(study: StudySettings, name: str) -> str:
    """Without the value of a sweep."""
    entry, own_name = study.models[name], _name_in_config(study, name)
    if entry.title:
        return entry.title
    if not (entry.of and entry.lens):
        recipe = _recipe(study, name)
        return recipe.model.display_name() if own_name.lower() == _kind(recipe) else own_name
    kinds = [o.lens.kind for o in study.models.values() if o.of == entry.of and o.lens]
    is_of_one_value = entry.of != _name_in_config(study, entry.of) and name == own_name
    if kinds.count(entry.lens.kind) > 1 or is_of_one_value:
        return own_name
    return f"{_title(study, entry.of)} + {_LENS_TITLES[entry.lens.kind]}"


def _name_in_config(study: StudySettings, name: str) -> str:
    entry = study.models[name]
    return entry.point.entry if isinstance(entry, SweptEntry) else name


def _recipe(study: StudySettings, name: str) -> Recipe:
    return study.recipes[next(iter(study.datasets)), name, study.seeds[0]]


def _kind(recipe: Recipe) -> str | None:
    return next((kind for kind, path in MODELS.items() if path == recipe.path), None)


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
