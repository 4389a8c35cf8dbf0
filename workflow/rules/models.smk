# From a split to a tuned and fitted model.

RUN = f"{RESULTS}/runs/{{dataset}}/{{model}}/{{seed}}"
RUN_LOG = "{dataset}/{model}/{seed}.log"


def recipe_of(wildcards):
    return study.recipes[wildcards.dataset, wildcards.model, int(wildcards.seed)]


def training_settings(script, wildcards, **settings):
    recipe = recipe_of(wildcards)
    common = {"seed": int(wildcards.seed), "precision": study.precision, **recipe.to_json()}
    return tracked(script, recipe.model.__module__, **common, **settings)


def tuning_if_needed(wildcards):
    tuning = f"{RUN}/tuning.json".format(**wildcards)
    return {"tuning": tuning} if recipe_of(wildcards).needs_search else {}


rule tune:
    input:
        split=f"{DATA}/{{seed}}/split.parquet",
    output:
        tuning=f"{RUN}/tuning.json",
    log:
        f"{RESULTS}/logs/tune/{RUN_LOG}",
    conda:
        ENVIRONMENT
    threads: study.threads
    params:
        settings=lambda wildcards: training_settings(
            "tune", wildcards, tuning=study.tuning.model_dump(exclude={"table"})
        ),
        files=named_files,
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
    threads: study.threads
    params:
        settings=lambda wildcards: training_settings("fit", wildcards),
        files=named_files,
    shell:
        JOB
