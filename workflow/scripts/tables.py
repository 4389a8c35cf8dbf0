"""Finished runs → tables in CSV, Markdown and LaTeX."""

from itertools import chain

import recprism.jobs.warm_start  # noqa: F401
from recprism.jobs.job import running_job
from recprism.summary.results import Results
from recprism.summary.tables.formats import write_tables
from recprism.summary.tables.topics import tables_by_topic

with running_job(snakemake) as job:
    tables = tables_by_topic(Results(job.settings["outline"]))
    write_tables(job.output["tables"], list(chain(*tables.values())))
