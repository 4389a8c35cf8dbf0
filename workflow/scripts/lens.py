"""A fitted model → the same model with a lens, and its users' new codes."""

import recprism.jobs.warm_start  # noqa: F401
from recprism.dimensions.lensing import put_lens
from recprism.dimensions.stored import write_parts
from recprism.files import read_indexed, read_json, write_json, write_parquet
from recprism.items.labels import ItemGroups
from recprism.jobs.job import running_job
from recprism.lenses.settings import LensSettings
from recprism.models.inference import code_table
from recprism.models.storage import TrainedModel

with running_job(snakemake) as job:
    trained = TrainedModel.read(job.input["model"], job.params["device"])
    coded = put_lens(
        trained,
        LensSettings(**job.settings["lens"]),
        job.settings["seed"],
        ItemGroups.of_frame(read_indexed(job.input["item_factors"]), trained.items),
        read_indexed(job.input["factors"]) if "factors" in job.input else None,
    )
    write_parts(job.output["model"], trained, coded.lens)
    write_parquet(job.output["codes"], code_table(coded.codes, trained.users))
    changes = {"code_size": coded.codes.shape[1], "lens": job.settings["lens"]}
    write_json(job.output["description"], read_json(job.input["description"]) | changes)
