# From a fitted model to its scores. Nothing here retrains it.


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
    resources:
        **ESTIMATES,
    params:
        settings=lambda wildcards: scoring_settings(
            "effectiveness", wildcards, metrics=sorted(study.ranking_metrics)
        ),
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
    resources:
        **ESTIMATES,
    params:
        settings=lambda wildcards: tracked(
            "measures",
            measures=study.measures_for(wildcards.dataset).model_dump(),
            names=sorted(study.representation_measures),
            seed=int(wildcards.seed),
        ),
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
    resources:
        **ESTIMATES,
    params:
        settings=lambda wildcards: scoring_settings("facets", wildcards),
    shell:
        JOB


rule runs:
    input:
        [run_results(*run) for run in study.recipes],
    message:
        "runs"
