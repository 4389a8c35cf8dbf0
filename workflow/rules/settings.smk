# Each job's slice of the config.

from dataclasses import asdict
from hashlib import sha256

from recprism.datasets.plan import DatasetPlan
from recprism.items.spelling import read_tag_list
from recprism.models.ama import AMA
from recprism.jobs.fingerprints import file_checksum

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


def data_settings(script, wildcards, **settings):
    """A stage of a dataset gets the whole plan, and reruns for its own files and settings."""
    plan = PLANS[wildcards.dataset]
    files = plan.files.get(script, {})
    contents = {kind: list(map(by_content, listed)) for kind, listed in files.items()}
    return tracked(script, **contents, **settings, untracked={"plan": plan.to_json()})


def load_settings(wildcards):
    plan = PLANS[wildcards.dataset]
    source = None if plan.settings.interactions else plan.settings.source
    return data_settings("load", wildcards, source=source, needs=plan.needs)


def filter_settings(wildcards):
    return data_settings("filter", wildcards, filtering=PLANS[wildcards.dataset].filtering)


def split_settings(wildcards):
    splitting = PLANS[wildcards.dataset].splitting.model_dump()
    return data_settings("split", wildcards, **splitting, seed=int(wildcards.seed))


def tag_settings(wildcards):
    plan = PLANS[wildcards.dataset]
    return data_settings(
        "tags",
        wildcards,
        published=[os.path.basename(path) for path in made_inputs(plan.files_of("tags"))],
        tag_list=sha256(read_tag_list(plan.tag_list).model_dump_json().encode()).hexdigest(),
        drop_tags=plan.drop_tags,
    )


def factor_settings(wildcards):
    factors = PLANS[wildcards.dataset].factors.model_dump()
    return data_settings("factors", wildcards, factors=factors, seed=int(wildcards.seed))


def recipe_of(wildcards):
    return study.recipes[wildcards.dataset, wildcards.model, int(wildcards.seed)]


def scoring_settings(script, wildcards, **settings):
    """A job that loads a model runs that model's code."""
    return tracked(script, recipe_of(wildcards).model.__module__, **settings)


def training_settings(script, wildcards, **settings):
    common = {"seed": int(wildcards.seed), "precision": study.precision}
    return scoring_settings(
        script, wildcards, **common, **recipe_of(wildcards).to_json(), **settings
    )


def tuning_if_needed(wildcards):
    tuning = f"{RUN}/tuning.json".format(**wildcards)
    return {"tuning": tuning} if recipe_of(wildcards).needs_search else {}


def run_results(dataset, model, seed):
    """The files that a run hands to the summaries."""
    recipe = study.recipes[dataset, model, seed]
    wanted = {
        "model.json": True,
        "tuning.json": recipe.needs_search,
        "effectiveness.json": study.ranking_metrics,
        "measures.json": study.representation_measures and recipe.model.has_codes,
        "facets.json": issubclass(recipe.model, AMA) and seed == min(study.seeds),
    }
    folder = RUN.format(dataset=dataset, model=model, seed=seed)
    return [f"{folder}/{name}" for name, is_wanted in wanted.items() if is_wanted]


def finished_results(wildcards):
    finished = study.recipes.keys() - UNFINISHED
    return sorted(path for run in finished for path in run_results(*run))


def summary_settings(script, *resources):
    """`resources` are the package's files, other than code, that shape the result."""
    checksums = list(map(file_checksum, resources))
    return lambda wildcards: tracked(script, outline=OUTLINE, checksums=checksums)


def provenance_settings(wildcards):
    raw = [
        file.path
        for plan in PLANS.values()
        for file in plan.files_of(*plan.files)
        if Path(file.path).exists()
    ]
    table = [str(study.tuning.table)] if study.tuning.table else []
    return tracked(
        "provenance",
        results=[os.path.relpath(path, RESULTS) for path in finished_results(wildcards)],
        untracked={
            "config": study.model_dump(mode="json", by_alias=True),
            "sources": sorted({*raw, *table}),
        },
    )
