"""Train and validation sets, and the chosen settings → a model and its user codes."""

import recprism.jobs.warm_start  # noqa: F401
from recprism.files import read_json, write_json, write_parquet
from recprism.interactions.matrices import SplitMatrices
from recprism.jobs.job import running_job
from recprism.models.base import model_class
from recprism.models.checks import check_storable
from recprism.models.inference import code_table, user_codes
from recprism.tuning.checkpoints import Checkpoint
from recprism.tuning.final_fit import fit_with_checkpoints

with running_job(snakemake) as job:
    split = SplitMatrices.read(job.input["split"])
    kind, settings, device = model_class(job.settings["model"]), job.settings, job.params["device"]
    tuned = read_json(job.input["tuning"])["settings"] if "tuning" in job.input else {}
    if not tuned:
        check_storable(kind, settings["fixed"], split.test_task.training, device)
    checkpoint = Checkpoint(
        job.output["model"].with_name("checkpoint.npz"),
        job.params["checkpoint_minutes"],
        job.attempt.saved_progress,
    )
    model = kind(settings["fixed"] | tuned, settings["seed"], device, settings["precision"])
    trained = fit_with_checkpoints(model, split, checkpoint, job.identity)
    codes = user_codes(trained.model, trained.history)
    trained.write(job.output["model"])
    write_parquet(job.output["codes"], code_table(codes, split.users))
    description = {
        "settings": trained.model.settings.model_dump(mode="json"),
        "parameters": trained.model.count_parameters(),
        "code_size": codes.shape[1],
        **trained.model.environment(),
    }
    write_json(job.output["description"], description)
    checkpoint.discard()
