# From raw files to each seed's split and factors.

from dataclasses import asdict
from hashlib import sha256

from recprism.data.plan import Plan
from recprism.factors.spelling import read_tag_list

DATA = f"{RESULTS}/data/{{dataset}}"
GENERATED = Path(RESULTS) / "generated"
PLANS = {name: Plan(settings, GENERATED) for name, settings in study.datasets.items()}
DOWNLOADS = {path: origin for plan in PLANS.values() for path, origin in plan.downloads.items()}
# No rule makes a download that is there, so nothing can delete it or fetch it again.
TO_FETCH = [path for path in DOWNLOADS if not Path(path).exists()]


def is_own(file):
    return file.path not in DOWNLOADS and not Path(file.path).is_relative_to(GENERATED)


def made_inputs(files):
    """A user's own file is no input: it counts by its checksum and not by its date."""
    return [file.path for file in files if not is_own(file)]


def file_checksums(files):
    return [checksum(file.path) for file in files if is_own(file)]


def load_settings(wildcards):
    plan = PLANS[wildcards.dataset]
    file = plan.interactions
    return tracked("load", file=asdict(file), needs=plan.needs, checksums=file_checksums([file]))


def tag_settings(wildcards):
    plan = PLANS[wildcards.dataset]
    listed = read_tag_list(plan.tag_list).model_dump_json()
    return tracked(
        "tags",
        **{kind: list(map(asdict, getattr(plan, kind))) for kind in ("tags", "titles", "genome")},
        tag_list=plan.tag_list,
        drop_tags=plan.drop_tags,
        checksums=[*file_checksums(plan.item_files), sha256(listed.encode()).hexdigest()],
    )


def factor_settings(wildcards):
    plan = PLANS[wildcards.dataset]
    own = plan.user_factors
    return tracked(
        "factors",
        factors=plan.factors,
        seed=int(wildcards.seed),
        own=own and asdict(own),
        checksum=own and checksum(own.path),
    )


rule download:
    output:
        file="{download}",
    log:
        f"{RESULTS}/logs/download/{{download}}.log",
    wildcard_constraints:
        download="|".join(map(re.escape, TO_FETCH)) or "(?!)",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: json.dumps(asdict(DOWNLOADS[wildcards.download])),
        files=named_files,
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
        files=named_files,
    shell:
        JOB


rule load:
    input:
        lambda wildcards: made_inputs([PLANS[wildcards.dataset].interactions]),
    output:
        rows=f"{DATA}/loaded.parquet",
        account=f"{DATA}/loaded.json",
    log:
        f"{RESULTS}/logs/load/{{dataset}}.log",
    conda:
        ENVIRONMENT
    threads: 2
    params:
        settings=load_settings,
        files=named_files,
    shell:
        JOB


rule filter:
    input:
        rows=f"{DATA}/loaded.parquet",
        account=f"{DATA}/loaded.json",
    output:
        interactions=f"{DATA}/interactions.parquet",
        statistics=f"{DATA}/statistics.json",
    log:
        f"{RESULTS}/logs/filter/{{dataset}}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: tracked("filter", filtering=PLANS[wildcards.dataset].filtering),
        files=named_files,
    shell:
        JOB


rule split:
    input:
        interactions=f"{DATA}/interactions.parquet",
    output:
        split=f"{DATA}/{{seed}}/split.parquet",
    log:
        f"{RESULTS}/logs/split/{{dataset}}/{{seed}}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: tracked(
            "split", method=study.datasets[wildcards.dataset].split, seed=int(wildcards.seed)
        ),
        files=named_files,
    shell:
        JOB


rule tags:
    input:
        lambda wildcards: made_inputs(PLANS[wildcards.dataset].item_files),
        interactions=f"{DATA}/interactions.parquet",
    output:
        tags=f"{DATA}/tags.parquet",
        titles=f"{DATA}/titles.parquet",
        relevance=f"{DATA}/relevance.parquet",
        spellings=f"{DATA}/spellings.csv",
    log:
        f"{RESULTS}/logs/tags/{{dataset}}.log",
    conda:
        ENVIRONMENT
    threads: 2
    params:
        settings=tag_settings,
        files=named_files,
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
    params:
        settings=factor_settings,
        files=named_files,
    shell:
        JOB
