# From a fitted model to its scores. Nothing here retrains it.

from recprism.models.ama import AMA


rule effectiveness:
    input:
        model=f"{RUN}/model.npz",
        split=f"{DATA}/{{seed}}/split.parquet",
    output:
        effectiveness=f"{RUN}/effectiveness.json",
        lists=f"{RUN}/lists.parquet",
        per_user=f"{RUN}/per_user.parquet",
    log:
        f"{RESULTS}/logs/effectiveness/{RUN_LOG}",
    conda:
        ENVIRONMENT
    threads: study.threads
    params:
        settings=lambda wildcards: tracked("effectiveness", metrics=sorted(study.ranking_metrics)),
        files=named_files,
    shell:
        JOB


rule measures:
    input:
        codes=f"{RUN}/codes.parquet",
        factors=f"{DATA}/{{seed}}/factors.parquet",
        factor_notes=f"{DATA}/{{seed}}/factors.json",
    output:
        measures=f"{RUN}/measures.json",
    log:
        f"{RESULTS}/logs/measures/{RUN_LOG}",
    conda:
        ENVIRONMENT
    threads: study.threads
    params:
        settings=lambda wildcards: tracked(
            "measures",
            measures=study.measures_for(wildcards.dataset).model_dump(),
            names=sorted(study.representation_measures),
            seed=int(wildcards.seed),
        ),
        files=named_files,
    shell:
        JOB


rule facets:
    input:
        model=f"{RUN}/model.npz",
        split=f"{DATA}/{{seed}}/split.parquet",
        tags=f"{DATA}/tags.parquet",
        titles=f"{DATA}/titles.parquet",
    output:
        facets=f"{RUN}/facets.json",
    log:
        f"{RESULTS}/logs/facets/{RUN_LOG}",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: tracked("facets"),
        files=named_files,
    shell:
        JOB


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


rule runs:
    input:
        [run_results(*run) for run in study.recipes],
