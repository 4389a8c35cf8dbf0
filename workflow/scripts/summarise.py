"""Finished runs → the study's CSV files, and the text with which a run ends."""

import recprism.jobs.warm_start  # noqa: F401
from recprism.files import write_text
from recprism.jobs.job import running_job
from recprism.summary import csv_files
from recprism.summary.comparisons import comparisons
from recprism.summary.console import closing_text
from recprism.summary.correlations import Correlations
from recprism.summary.dimensions import control_sheet, dimension_sheet
from recprism.summary.results import Results

with running_job(snakemake) as job:
    results = Results(job.settings["outline"])
    csv_files.metrics(results).write(job.output["metrics"])
    csv_files.verdicts(results).write(job.output["verdicts"])
    csv_files.datasets(results).write(job.output["datasets"])
    csv_files.factors(results).write(job.output["factors"])
    csv_files.hyperparameters(results).write(job.output["hyperparameters"])
    csv_files.trials(results).write(job.output["trials"])
    dimension_sheet(results).write(job.output["dimensions"])
    control_sheet(results).write(job.output["controls"])
    Correlations(results).sheet().write(job.output["correlations"])
    comparisons(results).write(job.output["comparisons"])
    write_text(job.output["closing"], closing_text(results))
