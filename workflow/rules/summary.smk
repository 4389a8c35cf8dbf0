# From finished runs to the study's CSV files, tables, figures and report.

from importlib.resources import files as package_files

from recprism.summary.outline import outline
from recprism.summary.results import data_files

RUN_FILES = {run: [] if run in UNFINISHED else run_results(*run) for run in sorted(study.recipes)}
OUTLINE = outline(study, RESULTS, RUN_FILES)
SUMMARISED = [
    *(path for paths in RUN_FILES.values() for path in paths),
    *(path for data in OUTLINE["datasets"] for path in data_files(RESULTS, data).values()),
]
PER_USER = [
    str(Path(path).with_name("per_user.parquet"))
    for path in SUMMARISED
    if path.endswith("effectiveness.json")
]
SHEETS = {
    name: f"{RESULTS}/{name}.csv"
    for name in "metrics datasets factors hyperparameters trials correlations comparisons".split()
}
PUBLISHED = package_files("recprism.summary.tables") / "published.yaml"
TEMPLATES = sorted((package_files("recprism.summary.report") / "templates").iterdir())


rule summarise:
    input:
        SUMMARISED,
        PER_USER,
    output:
        **SHEETS,
    log:
        f"{RESULTS}/logs/summarise.log",
    conda:
        ENVIRONMENT
    params:
        settings=summary_settings("summarise"),
    shell:
        JOB


rule tables:
    input:
        SUMMARISED,
    output:
        tables=directory(f"{RESULTS}/tables"),
    log:
        f"{RESULTS}/logs/tables.log",
    conda:
        ENVIRONMENT
    params:
        settings=summary_settings("tables", PUBLISHED),
    shell:
        JOB


rule figures:
    input:
        SUMMARISED,
    output:
        figures=directory(f"{RESULTS}/figures"),
    log:
        f"{RESULTS}/logs/figures.log",
    conda:
        ENVIRONMENT
    params:
        settings=summary_settings("figures"),
    shell:
        JOB


rule report:
    input:
        SUMMARISED,
        PER_USER,
        figures=f"{RESULTS}/figures",
        provenance=f"{RESULTS}/provenance.json",
    output:
        report=f"{RESULTS}/report.html",
    log:
        f"{RESULTS}/logs/report.log",
    conda:
        ENVIRONMENT
    params:
        settings=summary_settings("report", PUBLISHED, *TEMPLATES),
    shell:
        JOB


onsuccess:
    if workflow.is_main_process and Path(rules.report.output.report).exists():
        logger.info(f"The results are in {RESULTS}. Start with {rules.report.output.report}.")
