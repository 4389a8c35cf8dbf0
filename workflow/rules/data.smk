# From raw files to each seed's split and factors.


rule download:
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
        settings=lambda wildcards: tracked("download", origin=asdict(DOWNLOADS[wildcards.download])),
    shell:
        JOB


rule generate:
    output:
        ratings=f"{GENERATED}/{{demo}}/ratings.csv",
        catalogue=f"{GENERATED}/{{demo}}/items.csv",
    log:
        f"{RESULTS}/logs/generate/{{demo}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: tracked("generate", demo=wildcards.demo),
    shell:
        JOB


rule load:
    input:
        lambda wildcards: made_inputs(PLANS[wildcards.dataset].files_of("load")),
    output:
        rows=f"{DATA}/loaded.parquet",
        summary=f"{DATA}/loaded.json",
    log:
        f"{RESULTS}/logs/load/{{dataset}}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **ESTIMATES,
    params:
        settings=load_settings,
    shell:
        JOB


rule filter:
    input:
        rows=f"{DATA}/loaded.parquet",
        summary=f"{DATA}/loaded.json",
    output:
        interactions=f"{DATA}/interactions.parquet",
        statistics=f"{DATA}/statistics.json",
    log:
        f"{RESULTS}/logs/filter/{{dataset}}.log",
    conda:
        ENVIRONMENT
    resources:
        **ESTIMATES,
    params:
        settings=filter_settings,
    shell:
        JOB


rule split:
    input:
        interactions=f"{DATA}/interactions.parquet",
    output:
        split=f"{DATA}/{{seed}}/split.parquet",
        summary=f"{DATA}/{{seed}}/split.json",
    log:
        f"{RESULTS}/logs/split/{{dataset}}/{{seed}}.log",
    conda:
        ENVIRONMENT
    resources:
        **ESTIMATES,
    params:
        settings=split_settings,
    shell:
        JOB


rule tags:
    input:
        lambda wildcards: made_inputs(PLANS[wildcards.dataset].files_of("tags")),
        interactions=f"{DATA}/interactions.parquet",
    output:
        tags=f"{DATA}/tags.parquet",
        titles=f"{DATA}/titles.parquet",
        relevance=f"{DATA}/relevance.parquet",
        spellings=f"{DATA}/spellings.csv",
        summary=f"{DATA}/tags.json",
    log:
        f"{RESULTS}/logs/tags/{{dataset}}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **ESTIMATES,
    params:
        settings=tag_settings,
    shell:
        JOB


rule factors:
    input:
        split=f"{DATA}/{{seed}}/split.parquet",
        tags=f"{DATA}/tags.parquet",
        relevance=f"{DATA}/relevance.parquet",
    output:
        factors=f"{DATA}/{{seed}}/factors.parquet",
        report=f"{DATA}/{{seed}}/factors.json",
    log:
        f"{RESULTS}/logs/factors/{{dataset}}/{{seed}}.log",
    conda:
        ENVIRONMENT
    resources:
        **ESTIMATES,
    params:
        settings=factor_settings,
    shell:
        JOB
