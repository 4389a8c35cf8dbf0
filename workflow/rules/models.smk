# From a split to a tuned and fitted model.


rule tune:
    input:
        split=f"{DATA}/{{seed}}/split.parquet",
    output:
        tuning=f"{RUN}/tuning.json",
    log:
        f"{RESULTS}/logs/tune/{RUN_LOG}",
    conda:
        ENVIRONMENT
    threads: training_threads
    resources:
        **ESTIMATES,
    params:
        settings=lambda wildcards: training_settings(
            "tune", wildcards, tuning=study.tuning.model_dump(exclude={"table"})
        ),
    shell:
        JOB


rule fit:
    input:
        unpack(tuning_if_needed),
        split=f"{DATA}/{{seed}}/split.parquet",
    output:
        model=f"{RUN}/model.npz",
        description=f"{RUN}/model.json",
        codes=f"{RUN}/codes.parquet",
    log:
        f"{RESULTS}/logs/fit/{RUN_LOG}",
    conda:
        ENVIRONMENT
    threads: training_threads
    resources:
        **ESTIMATES,
    params:
        settings=lambda wildcards: training_settings("fit", wildcards),
    shell:
        JOB
