"""Finished runs → the study's CSV files."""

from recprism.study.job import running_job
from recprism.summary import records
from recprism.summary.comparisons import comparisons
from recprism.summary.correlations import Correlations
from recprism.summary.results import Results

with running_job() as job:
    results = Results(job.settings["outline"])
    records.metrics(results).write(job.output["metrics"])
    records.datasets(results).write(job.output["datasets"])
    records.factors(results).write(job.output["factors"])
    records.hyperparameters(results).write(job.output["hyperparameters"])
    records.trials(results).write(job.output["trials"])
    Correlations(results).sheet().write(job.output["correlations"])
    comparisons(results).write(job.output["comparisons"])
