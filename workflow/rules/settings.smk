# Each job's slice of the config: its param `settings`, a dict that JSON can hold.
# A change in it reruns the job, and a change in any other param does not.

from dataclasses import asdict
from hashlib import sha256

from recprism.datasets.plan import DatasetPlan
from recprism.items.spelling import read_tag_list
from recprism.models.ama import AMA
from recprism.jobs.checksums import file_checksum

GENERATED = Path(RESULTS) / "generated"
PLANS = {name: DatasetPlan(settings, GENERATED) for name, settings in study.datasets.items()}
DOWNLOADS = {path: origin for plan in PLANS.values() for path, origin in plan.downloads.items()}
# No rule makes a download that is there, so nothing can delete it or fetch it again.
TO_FETCH = [path for path in DOWNLOADS if not Path(path).exists()]


def is_own(file):
    return file.path not in DOWNLOADS and not Path(file.path).is_relative_to(GENERATED)


def made_inputs(files):
    """Own files and downloads count by their checksums, and not by their dates."""
    paths = [file.path for file in files if not is_own(file)]
    return [ancient(path) if path in DOWNLOADS else path for path in paths]


def by_content(file):
    """How a table is read and what it holds, wherever it lies."""
    return asdict(file) | {"path": file_checksum(Path(file.path)) if is_own(file) else None}


def plan_of(wildcards):
    return PLANS[wildcards.dataset].to_json()


def file_settings(stage, wildcards):
    files = PLANS[wildcards.dataset].files[stage]
    return {kind: list(map(by_content, listed)) for kind, listed in files.items()}


def download_settings(wildcards):
    return {"origin": asdict(DOWNLOADS[wildcards.download])}


def demo_settings(wildcards):
    return {"demo": wildcards.demo}


def load_settings(wildcards):
    plan = PLANS[wildcards.dataset]
    source = None if plan.settings.interactions else plan.settings.source
    return file_settings("load", wildcards) | {"source": source, "needs": plan.needs}


def filter_settings(wildcards):
    return {"filtering": PLANS[wildcards.dataset].filtering}


def split_settings(wildcards):
    return PLANS[wildcards.dataset].splitting.model_dump() | {"seed": int(wildcards.seed)}


def tag_settings(wildcards):
    plan = PLANS[wildcards.dataset]
    return file_settings("tags", wildcards) | {
        "published": [os.path.basename(path) for path in made_inputs(plan.files_of("tags"))],
        "tag_list": sha256(read_tag_list(plan.tag_list).model_dump_json().encode()).hexdigest(),
        "drop_tags": plan.drop_tags,
    }


def factor_settings(wildcards):
    factors = PLANS[wildcards.dataset].factors.model_dump()
    return file_settings("factors", wildcards) | {"factors": factors, "seed": int(wildcards.seed)}


def recipe_of(wildcards):
    return study.recipes[wildcards.dataset, wildcards.model, int(wildcards.seed)]


def fit_settings(wildcards):
    common = {"seed": int(wildcards.seed), "precision": study.precision}
    return common | recipe_of(wildcards).to_json()


def tuning_settings(wildcards):
    return fit_settings(wildcards) | {"tuning": study.tuning.model_dump(exclude={"table"})}


def effectiveness_settings(wildcards):
    return {"metrics": sorted(study.ranking_metrics)}


def measure_settings(wildcards):
    return {
        "measures": study.measures_for(wildcards.dataset).model_dump(),
        "names": sorted(study.representation_measures),
        "lens": lens_kind(wildcards),
        "seed": int(wildcards.seed),
    }


def lens_settings(wildcards):
    return {"lens": study.models[wildcards.model].lens.model_dump(), "seed": int(wildcards.seed)}


def steering_settings(wildcards):
    return {"steering": study.steering.model_dump(), "seed": int(wildcards.seed)}


def no_settings(wildcards):
    return {}


def lens_kind(wildcards):
    lens = study.models[wildcards.model].lens
    return lens and lens.kind


def lens_inputs(wildcards):
    """The model that a lens is `of`; and for a tags lens, the study's own factors if it has any."""
    fitted = RUN.format(**dict(wildcards.items()) | {"model": study.fitted_entry(wildcards.model)})
    inputs = {"model": f"{fitted}/model.npz", "description": f"{fitted}/model.json"}
    if lens_kind(wildcards) == "tags" and study.datasets[wildcards.dataset].user_factors:
        inputs["factors"] = f"{DATA}/{{seed}}/factors.parquet".format(**wildcards)
    return inputs


def model_if_sparse(wildcards):
    """A sparse autoencoder is measured beside untrained ones, which read the model's state."""
    return (
        {"model": f"{RUN}/model.npz".format(**wildcards)} if lens_kind(wildcards) == "sae" else {}
    )


def tuning_if_needed(wildcards):
    tuning = f"{RUN}/tuning.json".format(**wildcards)
    return {"tuning": tuning} if recipe_of(wildcards).needs_search else {}


def run_results(dataset, model, seed):
    """The files that a run hands to the summaries."""
    recipe, lens = study.recipes[dataset, model, seed], study.models[model].lens
    is_steered = study.measures_steering and recipe.model.has_codes
    is_first = seed == min(study.seeds)
    wanted = {
        "model.json": True,
        "tuning.json": recipe.needs_search and not lens,
        "effectiveness.json": study.ranking_metrics,
        "measures.json": study.representation_measures and recipe.model.has_codes,
        "steering.json": is_steered,
        "dimensions.json": (is_steered or lens) and is_first,
        "facets.json": issubclass(recipe.model, AMA) and is_first and not lens,
    }
    folder = RUN.format(dataset=dataset, model=model, seed=seed)
    return [f"{folder}/{name}" for name, is_wanted in wanted.items() if is_wanted]


def finished_results(wildcards):
    finished = study.recipes.keys() - UNFINISHED
    return sorted(path for run in finished for path in run_results(*run))


def summary_settings(wildcards):
    return {"outline": OUTLINE}


def provenance_settings(wildcards):
    return {"results": [os.path.relpath(path, RESULTS) for path in finished_results(wildcards)]}


def source_files(wildcards):
    raw = [file.path for plan in PLANS.values() for file in plan.files_of(*plan.files)]
    return sorted({*raw, *([str(study.tuning.table.path)] if study.tuning.table else [])})
