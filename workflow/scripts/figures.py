"""Finished runs → figures in PDF and PNG."""

import recprism.jobs.warm_start  # noqa: F401
from recprism.jobs.job import running_job
from recprism.summary.figures.canvas import write_figures
from recprism.summary.figures.drawing import draw_figures
from recprism.summary.results import Results

with running_job(snakemake) as job:
    write_figures(job.output["figures"], draw_figures(Results(job.settings["outline"])))
