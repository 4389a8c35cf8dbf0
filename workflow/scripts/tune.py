"""Train and validation sets → the best settings and every trial."""

from pathlib import Path

import recprism.jobs.warm_start  # noqa: F401
from recprism.files import write_json
from recprism.interactions.matrices import SplitMatrices
from recprism.jobs.code_digests import search_digest
from recprism.jobs.job import running_job
from recprism.models.base import model_class
from recprism.models.space import space_from_json
from recprism.tuning.checkpoints import Checkpoint
from recprism.tuning.journal_names import find_journal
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
    journal = find_journal(
        Path(job.params["journals"]),
        search,
        task,
        search_digest(search.model),
        earlier=job.output["tuning"].with_name("journals"),
    )
    saved = job.attempt.saved_progress
    checkpoint = Checkpoint(journal.with_suffix(".npz"), job.params["checkpoint_minutes"], saved)
    trials = search.run(task, journal, saved, checkpoint)
    write_json(job.output["tuning"], search.outcome(trials))
