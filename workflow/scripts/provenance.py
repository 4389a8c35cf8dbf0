"""The jobs' records → how the study's results came about."""

from recprism.files import write_json
from recprism.jobs.job import running_job
from recprism.jobs.provenance import provenance

with running_job() as job:
    path, settings = job.output["provenance"], job.settings
    content = provenance(settings["config"], settings["sources"], path.parent, settings["results"])
    write_json(path, content)
