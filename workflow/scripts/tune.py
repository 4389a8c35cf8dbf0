"""Train and validation sets → the best settings and every trial."""

from recprism.files import write_json
from recprism.interactions.matrices import SplitMatrices
from recprism.jobs.job import running_job
from recprism.models.base import model_class
from recprism.models.space import space_from_json
from recprism.tuning.journal import journal_path
from recprism.tuning.search import Search
from recprism.tuning.settings import TuningSettings

with running_job(snakemake) as job:
    settings = job.settings
    task = SplitMatrices.read(job.input["split"]).validation_task
    search = Search(
        model_class(settings["model"]),
        settings["fixed"],
        space_from_json(settings["space"]),
        TuningSettings(**settings["tuning"]),
        settings["seed"],
        job.params["device"],
        settings["precision"],
    )
    # No rule declares the journals, since Snakemake deletes the outputs of a job that fails.
    journals = job.output["tuning"].with_name("journals")
    journal = journal_path(journals, settings, task.training, task.targets)
    trials = search.run(task, journal)
    write_json(job.output["tuning"], search.outcome(trials))
