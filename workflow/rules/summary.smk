# From finished runs to the study's CSV files, tables, figures and report.

from importlib.resources import files as package_files

from recprism.jobs.folder import sparing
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
# For a dimension's stability over seeds, and the signs in the factor maps.
CODES = [
    f"{RUN}/codes.parquet".format(dataset=dataset, model=model, seed=seed)
    for (dataset, model, seed), paths in RUN_FILES.items()
    if paths and study.recipes[dataset, model, seed].model.has_codes
]
FACTORS = [
    str(Path(path).with_suffix(".parquet")) for path in SUMMARISED if path.endswith("factors.json")
]
SHEET_NAMES = "metrics verdicts datasets factors hyperparameters trials correlations comparisons dimensions controls"
SHEETS = {name: f"{RESULTS}/{name}.csv" for name in SHEET_NAMES.split()}
with plain_errors():
    SHEETS = sparing(study.tuning.table, SHEETS, RESULTS)
PUBLISHED = package_files("recprism.summary.tables") / "published.yaml"
TEMPLATES = sorted((package_files("recprism.summary.report") / "templates").iterdir())


rule summarise:
    input:
        SUMMARISED,
        PER_USER,
        CODES,
        trigger=rerun_trigger("summarise"),
    output:
        **SHEETS,
        closing=f"{RESULTS}/summary.txt",
    log:
        f"{RESULTS}/logs/summarise.log",
    conda:
        ENVIRONMENT
    params:
        settings=summary_settings,
        code=code_of("summarise"),
    script:
        "../scripts/summarise.py"


rule tables:
    input:
        SUMMARISED,
        PER_USER,
        trigger=rerun_trigger("tables"),
    output:
        tables=directory(f"{RESULTS}/tables"),
    log:
        f"{RESULTS}/logs/tables.log",
    conda:
        ENVIRONMENT
    params:
        settings=summary_settings,
        code=code_of("tables", PUBLISHED),
    script:
        "../scripts/tables.py"


rule figures:
    input:
        SUMMARISED,
        trigger=rerun_trigger("figures"),
    output:
        figures=directory(f"{RESULTS}/figures"),
    log:
        f"{RESULTS}/logs/figures.log",
    conda:
        ENVIRONMENT
    params:
        settings=summary_settings,
        code=code_of("figures"),
    script:
        "../scripts/figures.py"


rule report:
    input:
        SUMMARISED,
        PER_USER,
        CODES,
        FACTORS,
        figures=f"{RESULTS}/figures",
        provenance=f"{RESULTS}/provenance.json",
        trigger=rerun_trigger("report"),
    output:
        report=f"{RESULTS}/report.html",
    log:
        f"{RESULTS}/logs/report.log",
    conda:
        ENVIRONMENT
    params:
        settings=summary_settings,
        code=code_of("report", PUBLISHED, *TEMPLATES),
    script:
        "../scripts/report.py"
