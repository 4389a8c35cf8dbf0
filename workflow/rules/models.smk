# From a split to a tuned and fitted model.


rule tune:
    input:
        split=f"{DATA}/{{seed}}/split.parquet",
        trigger=rerun_trigger("tune"),
    output:
        tuning=update(f"{RUN}/tuning.json"),
    log:
        f"{RESULTS}/logs/tune/{RUN_LOG}",
    conda:
        ENVIRONMENT
    threads: training_threads
    resources:
        **estimates("tune"),
    params:
        settings=tuning_settings,
        code=code_and_model("tune"),
        journals=f"{RESULTS}/journals",
        device=study.device,
        checkpoint_minutes=study.checkpoint_minutes,
    script:
        "../scripts/tune.py"


rule fit:
    input:
        unpack(tuning_if_needed),
        split=f"{DATA}/{{seed}}/split.parquet",
        trigger=rerun_trigger("fit"),
    output:
        model=update(f"{RUN}/model.npz"),
        description=update(f"{RUN}/model.json"),
        codes=update(f"{RUN}/codes.parquet"),
    log:
        f"{RESULTS}/logs/fit/{RUN_LOG}",
    wildcard_constraints:
        model=FITTED_ENTRIES,
    conda:
        ENVIRONMENT
    threads: training_threads
    resources:
        **estimates("fit"),
    params:
        settings=fit_settings,
        code=code_and_model("fit"),
        device=study.device,
        checkpoint_minutes=study.checkpoint_minutes,
    script:
        "../scripts/fit.py"
