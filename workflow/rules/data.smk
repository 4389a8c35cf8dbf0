# From raw files to each seed's split and factors.


rule download:
    input:
        trigger=rerun_trigger("download"),
    output:
        file=update("{download}"),  # another study may have fetched it meanwhile
    log:
        f"{RESULTS}/logs/download/{{download}}.log",
    wildcard_constraints:
        download="|".join(map(re.escape, TO_FETCH)) or "(?!)",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=download_settings,
        code=code_of("download"),
    script:
        "../scripts/download.py"


rule generate:
    input:
        trigger=rerun_trigger("generate"),
    output:
        ratings=update(f"{GENERATED}/{{demo}}/ratings.csv"),
        catalogue=update(f"{GENERATED}/{{demo}}/items.csv"),
    log:
        f"{RESULTS}/logs/generate/{{demo}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=demo_settings,
        code=code_of("generate"),
    script:
        "../scripts/generate.py"


rule load:
    input:
        lambda wildcards: made_inputs(PLANS[wildcards.dataset].files_of("load")),
        trigger=rerun_trigger("load"),
    output:
        rows=update(f"{DATA}/loaded.parquet"),
        summary=update(f"{DATA}/loaded.json"),
    log:
        f"{RESULTS}/logs/load/{{dataset}}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **estimates("load"),
    params:
        settings=load_settings,
        code=code_of("load"),
        plan=plan_of,
    script:
        "../scripts/load.py"


rule filter:
    input:
        rows=f"{DATA}/loaded.parquet",
        summary=f"{DATA}/loaded.json",
        trigger=rerun_trigger("filter"),
    output:
        interactions=update(f"{DATA}/interactions.parquet"),
        statistics=update(f"{DATA}/statistics.json"),
    log:
        f"{RESULTS}/logs/filter/{{dataset}}.log",
    conda:
        ENVIRONMENT
    resources:
        **estimates("filter"),
    params:
        settings=filter_settings,
        code=code_of("filter"),
        plan=plan_of,
    script:
        "../scripts/filter.py"


rule split:
    input:
        interactions=f"{DATA}/interactions.parquet",
        trigger=rerun_trigger("split"),
    output:
        split=update(f"{DATA}/{{seed}}/split.parquet"),
        summary=update(f"{DATA}/{{seed}}/split.json"),
    log:
        f"{RESULTS}/logs/split/{{dataset}}/{{seed}}.log",
    conda:
        ENVIRONMENT
    resources:
        **estimates("split"),
    params:
        settings=split_settings,
        code=code_of("split"),
        plan=plan_of,
    script:
        "../scripts/split.py"


rule tags:
    input:
        lambda wildcards: made_inputs(PLANS[wildcards.dataset].files_of("tags")),
        interactions=f"{DATA}/interactions.parquet",
        trigger=rerun_trigger("tags"),
    output:
        tags=update(f"{DATA}/tags.parquet"),
        titles=update(f"{DATA}/titles.parquet"),
        relevance=update(f"{DATA}/relevance.parquet"),
        spellings=update(f"{DATA}/spellings.csv"),
        summary=update(f"{DATA}/tags.json"),
    log:
        f"{RESULTS}/logs/tags/{{dataset}}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **estimates("tags"),
    params:
        settings=tag_settings,
        code=code_of("tags"),
        plan=plan_of,
    script:
        "../scripts/tags.py"


rule factors:
    input:
        split=f"{DATA}/{{seed}}/split.parquet",
        tags=f"{DATA}/tags.parquet",
        relevance=f"{DATA}/relevance.parquet",
        trigger=rerun_trigger("factors"),
    output:
        factors=update(f"{DATA}/{{seed}}/factors.parquet"),
        report=update(f"{DATA}/{{seed}}/factors.json"),
        item_factors=update(f"{DATA}/{{seed}}/item_factors.parquet"),
    log:
        f"{RESULTS}/logs/factors/{{dataset}}/{{seed}}.log",
    conda:
        ENVIRONMENT
    resources:
        **estimates("factors"),
    params:
        settings=factor_settings,
        code=code_of("factors"),
        plan=plan_of,
    script:
        "../scripts/factors.py"
