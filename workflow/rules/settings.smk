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
        "seed": int(wildcards.seed),
    }


def facet_settings(wildcards):
    return {}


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


def summary_settings(wildcards):
    return {"outline": OUTLINE}


def provenance_settings(wildcards):
    return {"results": [os.path.relpath(path, RESULTS) for path in finished_results(wildcards)]}


def source_files(wildcards):
    raw = [file.path for plan in PLANS.values() for file in plan.files_of(*plan.files)]
    return sorted({*raw, *([str(study.tuning.table.path)] if study.tuning.table else [])})
