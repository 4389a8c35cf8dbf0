"""A model and the test set → top-k lists and ranking metrics."""

import recprism.jobs.warm_start  # noqa: F401
from recprism.effectiveness.evaluation import evaluate_model
from recprism.effectiveness.outputs import list_table, per_user_table, summary
from recprism.files import write_json, write_parquet
from recprism.interactions.matrices import SplitMatrices
from recprism.jobs.job import running_job
from recprism.models.storage import TrainedModel

with running_job(snakemake) as job:
    metrics = job.settings["metrics"]
    split = SplitMatrices.read(job.input["split"])
    trained = TrainedModel.read(job.input["model"], job.params["device"])
    lists, result = evaluate_model(trained.model, split.test_task, metrics)
    write_parquet(job.output["lists"], list_table(lists, split.users, split.items))
    write_parquet(job.output["per_user"], per_user_table(result, split.users))
    write_json(job.output["effectiveness"], summary(result, metrics, split.test_task))
