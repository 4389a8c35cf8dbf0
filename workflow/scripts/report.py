"""Finished runs, their figures and their provenance → one self-contained page."""

import recprism.jobs.warm_start  # noqa: F401
from recprism.files import read_json, write_text
from recprism.jobs.job import running_job
from recprism.summary.report.page import render_report
from recprism.summary.results import Results

with running_job(snakemake) as job:
    results, provenance = Results(job.settings["outline"]), read_json(job.input["provenance"])
    write_text(job.output["report"], render_report(results, job.input["figures"], provenance))
