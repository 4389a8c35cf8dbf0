"""Studies whose runs are invented, in the layout that the workflow writes."""

import csv
import json
from pathlib import Path

import numpy as np
import pyarrow as pa

from recprism.files import write_json, write_parquet
from recprism.measures.names import BASELINE, MEASURES
from recprism.models.space import Choice
from recprism.study.config import check_study
from recprism.summary.csv_files import hyperparameters, metrics
from recprism.summary.figures.canvas import write_figures
from recprism.summary.figures.drawing import draw_figures
from recprism.summary.outline import outline
from recprism.summary.report.page import render_report
from recprism.summary.results import Results

NASTY = ["=1+1", "<script>alert(1)</script>", r"R&B 100% a_b $\frac$ #1", "[*|] Amélie 千と Ж ^~{}"]
NO_FACTORS = "the dataset has no tags"
USERS = 60
USER_IDS = [f"u{number}" for number in range(USERS)]
HAS_FACTOR = np.arange(USERS) % 4 == 0
CODES = {"z1": 1.0 * HAS_FACTOR, "z2": -2.0 * HAS_FACTOR, "z3": 3.0 * HAS_FACTOR}
PROVENANCE = {
    "config": {"name": NASTY[1]},
    "inputs": {NASTY[1]: "0" * 64},
    "packages": {"numpy": "2"},
    "formats": {"model": 1},
    "jobs": [{"rule": "fit", "outputs": [], "seconds": 1.5, "peak_memory_mb": 100}],
}


def study_of(models=("toppop", "puresvd", "multivae"), datasets=("films",), **config):
    if not isinstance(datasets, dict):
        datasets = {name: {"source": "demo"} for name in datasets}
    models = models if isinstance(models, dict) else list(models)
    config = {"datasets": datasets, "models": models, "seeds": [1, 2, 3]} | config
    return check_study(config, Path("s.yaml"))


def invent(folder, study, unfinished=(), has_tags=True, counts=(USERS, 30, 600), values=None):
    """Each model is better than the one before. `values(dataset, model, seed)` sets measures."""
    random, files = np.random.default_rng(0), {}
    for dataset in study.datasets:
        _write_data(folder / "data" / dataset, study.seeds, counts, has_tags)
    for run, recipe in study.recipes.items():
        home = folder.joinpath("runs", *map(str, run))
        contents = _training(recipe, random)
        if study.ranking_metrics:
            level = 0.2 + 0.04 * list(study.models).index(run[1])
            contents["effectiveness"] = _effectiveness(home, study.ranking_metrics, level, random)
        if study.representation_measures and recipe.model.has_codes:
            chosen = values(*run) if values else {}
            contents["measures"] = _measures(
                study.representation_measures, has_tags, chosen, random
            )
        if recipe.model.has_codes:
            write_parquet(home / "codes.parquet", pa.table({"user": USER_IDS, **CODES}))
        if study.measures_steering and recipe.model.has_codes:
            contents["steering"] = _steering(random)
        if "facets" in recipe.fixed and run[2] == min(study.seeds):
            contents["facets"] = _facets(recipe.fixed["facets"], random)
        for stem, content in contents.items():
            write_json(home / f"{stem}.json", content)
        files[run] = [] if run in unfinished else [f"{home}/{stem}.json" for stem in contents]
    return Results(json.loads(json.dumps(outline(study, str(folder), files), sort_keys=True)))


def publish(folder, results):
    """Write the figures, two CSV files and the report."""
    metrics(results).write(folder / "metrics.csv")
    hyperparameters(results).write(folder / "hyperparameters.csv")
    write_figures(folder / "figures", draw_figures(results))
    page = render_report(results, folder / "figures", PROVENANCE)
    (folder / "report.html").write_text(page, encoding="utf-8")
    return page


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _write_data(home, seeds, counts, has_tags):
    sizes = dict(zip(["users", "items", "interactions"], counts, strict=True))
    least = {"min_user_interactions": 3, "min_item_interactions": 1}
    write_json(home / "statistics.json", sizes | least | {"sparsity": 0.9, "steps": []})
    write_json(home / "loaded.json", {"reading": NASTY[1], "rows": counts[2]})
    write_json(home / "tags.json", {"readings": [], "items_with": {"tags": 20 * has_tags}})
    split = {
        "sizes": {"train": 1},
        "tied_cuts": 0.25,
        "test_users": 70,
        "users_without_history": 10,
    }
    factor = {"tags": NASTY, "prevalence": 0.25, "kept": True, "reason": None}
    factor |= {"kind": "binary", "length_baseline": 0.6}
    factors = [factor | {"name": name} for name in NASTY if has_tags]
    for seed in seeds:
        notes = {"factors": factors, "reason": None if has_tags else NO_FACTORS}
        write_json(home / str(seed) / "factors.json", notes)
        held = {"user": USER_IDS, **dict.fromkeys(NASTY, HAS_FACTOR)}
        write_parquet(home / str(seed) / "factors.parquet", pa.table(held))
        write_json(home / str(seed) / "split.json", split)


def _training(recipe, random):
    def draw(values):
        if isinstance(values, Choice):
            return values.values[0]
        return values.low if values.step else random.uniform(values.low, values.high)

    searched = {name: draw(values) for name, values in recipe.space.items()}
    epochs = {"epochs": 10} if "epochs" in recipe.model.Settings.model_fields else {}
    size = int(random.integers(2, 20)) if recipe.model.has_codes else 0
    settings = epochs | recipe.fixed | searched
    contents = {"model": {"settings": settings, "parameters": 1234, "code_size": size}}
    if recipe.needs_search:
        trial = {"settings": searched, "proposed_by": "random", "seconds": 1.0}
        trials = [
            trial | {"status": "diverged", "score": None, "epochs": None, "curve": []},
            trial | {"status": "finished", "score": 0.3, "epochs": 5, "curve": [[5, 0.3]]},
        ]
        contents["tuning"] = {"metric": "ndcg@100", "score": 0.3, "budget": 2, "trials": trials}
        contents["tuning"]["settings"] = settings
    return contents


def _effectiveness(home, names, level, random):
    columns = {name: random.normal(level, 0.05, USERS) for name in names}
    per_user = {name: column for name, column in columns.items() if "coverage" not in name}
    write_parquet(home / "per_user.parquet", pa.table({"user": USER_IDS, **per_user}))
    return {
        "values": {name: column.mean() for name, column in columns.items()},
        "missing": {},
        "half_widths": dict.fromkeys(per_user, 0.0126),
    }


def _measures(names, has_tags, chosen, random):
    if not has_tags:
        return {"values": {}, "missing": dict.fromkeys(names, NO_FACTORS), "matrices": {}}
    values, draws = {BASELINE: 0.6}, {}
    for measure in MEASURES:
        score = chosen.get(measure, random.uniform(0.28, 0.32))
        parts = {"": score, "_rotated": 0.3, "_shuffled": 0.02, "_excess": score - 0.3}
        parts |= {"_rotated_sd": 0.02, "_shuffled_sd": 0.001, "_p": 0.5}
        draws[measure] = {"score": score, "rotated": [0.28, 0.3, 0.32], "shuffled": [0.02, 0.021]}
        values |= {measure + suffix: value for suffix, value in parts.items()}
    return {
        "values": {name: values[name] for name in names},
        "missing": {},
        "draws": draws,
        "dimensions": ["z1", "z2", "z3"],
        "factors": NASTY,
        "matrices": {"importance": random.dirichlet([1] * 3, len(NASTY)).T.tolist()},
    }


def _steering(random):
    values = {
        "steering": random.uniform(0.1, 0.2),
        "steering_rotated": 0.1,
        "steering_ceiling": 0.3,
    }
    curve = [
        {"strength": push, "share": 0.1 + push / 9, "ndcg@10": 0.4 - push / 25} for push in (0, 1)
    ]
    return {"values": values, "missing": {}, "controls": [], "curve": curve}


def _facets(count, random):
    numbers = range(1, count + 1)
    history = [{"title": title, "attention": random.random(count).tolist()} for title in NASTY]
    listed = [
        {"title": title, "facet": 1 + at % count, "hit": at == 1} for at, title in enumerate(NASTY)
    ]
    items = [{"title": title, "count": 7} for title in NASTY]
    case = {"user": NASTY[2], "history_length": 9, "history": history, "recommendations": listed}
    return {
        "users_by_facets_used": {str(number): 20 for number in numbers},
        "facets": [{"facet": number, "items": items, "tags": NASTY[:2]} for number in numbers],
        "cases": [case],
    }
