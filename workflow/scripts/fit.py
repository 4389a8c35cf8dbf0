"""Train and validation sets, and the chosen settings → a model and its user codes."""

from recprism.files import read_json, write_json, write_parquet
from recprism.interactions.matrices import SplitMatrices
from recprism.jobs.job import running_job
from recprism.models.base import model_class
from recprism.models.fitting import fit_model
from recprism.models.inference import code_table, user_codes

with running_job(snakemake) as job:
    split = SplitMatrices.read(job.input["split"])
    tuned = read_json(job.input["tuning"])["settings"] if "tuning" in job.input else {}
    model = model_class(job.settings["model"])(
        job.settings["fixed"] | tuned,
        job.settings["seed"],
        job.params["device"],
        job.settings["precision"],
    )
    trained = fit_model(model, split)
    codes = user_codes(model, trained.history)
    trained.write(job.output["model"])
    write_parquet(job.output["codes"], code_table(codes, split.users))
    description = {
        "settings": model.settings.model_dump(mode="json"),
        "parameters": model.count_parameters(),
        "code_size": codes.shape[1],
    }
    write_json(job.output["description"], description)
