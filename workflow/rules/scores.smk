# From a fitted model to its scores. Nothing here retrains it.


rule effectiveness:
    input:
        model=f"{RUN}/model.npz",
        split=f"{DATA}/{{seed}}/split.parquet",
        trigger=rerun_trigger("effectiveness"),
    output:
        effectiveness=update(f"{RUN}/effectiveness.json"),
        lists=update(f"{RUN}/lists.parquet"),
        per_user=update(f"{RUN}/per_user.parquet"),
    log:
        f"{RESULTS}/logs/effectiveness/{RUN_LOG}",
    conda:
        ENVIRONMENT
    threads: study.threads
    resources:
        **estimates("effectiveness"),
    params:
        settings=effectiveness_settings,
        code=code_and_model("effectiveness"),
        device=study.device,
    script:
        "../scripts/effectiveness.py"


rule measures:
    input:
        unpack(model_if_sparse),
        codes=f"{RUN}/codes.parquet",
        factors=f"{DATA}/{{seed}}/factors.parquet",
        factor_notes=f"{DATA}/{{seed}}/factors.json",
        trigger=rerun_trigger("measures"),
    output:
        measures=update(f"{RUN}/measures.json"),
    log:
        f"{RESULTS}/logs/measures/{RUN_LOG}",
    conda:
        ENVIRONMENT
    threads: study.threads
    resources:
        **estimates("measures"),
    params:
        settings=measure_settings,
        code=code_of("measures"),
    script:
        "../scripts/measures.py"


rule facets:
    input:
        model=f"{RUN}/model.npz",
        split=f"{DATA}/{{seed}}/split.parquet",
        tags=f"{DATA}/tags.parquet",
        titles=f"{DATA}/titles.parquet",
        trigger=rerun_trigger("facets"),
    output:
        facets=update(f"{RUN}/facets.json"),
    log:
        f"{RESULTS}/logs/facets/{RUN_LOG}",
    conda:
        ENVIRONMENT
    resources:
        **estimates("facets"),
    params:
        settings=no_settings,
        code=code_and_model("facets"),
        device=study.device,
    script:
        "../scripts/facets.py"


rule runs:
    input:
        [run_results(*run) for run in study.recipes],
