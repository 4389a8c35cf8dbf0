"""Train and validation sets, and the chosen settings → a model and its user codes."""

from recprism.data.matrices import Split
from recprism.files import read_json, write_json, write_parquet
from recprism.models.base import model_class
from recprism.models.inference import code_table, user_codes
from recprism.models.storage import TrainedModel
from recprism.study.job import running_job

with running_job() as job:
    split = Split.read(job.input["split"])
    tuned = read_json(job.input["tuning"])["settings"] if "tuning" in job.input else {}
    model = model_class(job.settings["model"])(
        job.settings["fixed"] | tuned, job.settings["seed"], job.device, job.settings["precision"]
    )
    model.fit(split.history)
    codes = user_codes(model, split.history)
    TrainedModel(model, split.users, split.items, split.history).write(job.output["model"])
    write_parquet(job.output["codes"], code_table(codes, split.users))
    description = {
        "settings": model.settings.model_dump(mode="json"),
        "parameters": model.count_parameters(),
        "code_size": codes.shape[1],
    }
    write_json(job.output["description"], description)
