"""The jobs' records → how the study's results came about."""

import recprism.jobs.warm_start  # noqa: F401
from recprism.files import write_json
from recprism.jobs.job import running_job
from recprism.jobs.provenance import provenance

with running_job(snakemake) as job:
    path, config, sources = job.output["provenance"], job.params["config"], job.params["sources"]
    write_json(path, provenance(config, sources, path.parent, job.settings["results"]))
