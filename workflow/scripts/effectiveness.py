"""A model and the test set → top-k lists and ranking metrics."""

from recprism.data.matrices import Split
from recprism.effectiveness.metrics import evaluate, longest_cutoff
from recprism.effectiveness.outputs import list_table, per_user_table, summary
from recprism.effectiveness.ranking import top_items
from recprism.files import write_json, write_parquet
from recprism.models.storage import TrainedModel
from recprism.study.job import running_job

with running_job() as job:
    metrics = job.settings["metrics"]
    split = Split.read(job.input["split"])
    trained = TrainedModel.read(job.input["model"], job.device)
    lists = top_items(trained.model, trained.history, longest_cutoff(metrics))
    result = evaluate(lists, split.test, metrics)
    write_parquet(job.output["lists"], list_table(lists, split.users, split.items))
    write_parquet(job.output["per_user"], per_user_table(result, split.users))
    write_json(job.output["effectiveness"], summary(result, metrics, len(split.users)))
