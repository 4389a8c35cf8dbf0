"""A model, with or without a lens → how well its dimensions steer towards each tag."""

import recprism.jobs.warm_start  # noqa: F401
from recprism.dimensions.settings import SteeringSettings
from recprism.dimensions.steering import measure_steering
from recprism.dimensions.stored import read_coded
from recprism.files import read_indexed, write_json
from recprism.interactions.matrices import SplitMatrices
from recprism.items.labels import ItemGroups
from recprism.jobs.job import running_job

with running_job(snakemake) as job:
    split = SplitMatrices.read(job.input["split"])
    steering = measure_steering(
        read_coded(job.input["model"], job.params["device"]),
        split,
        ItemGroups.of_frame(read_indexed(job.input["item_factors"]), split.items),
        SteeringSettings(**job.settings["steering"]),
        job.settings["seed"],
    )
    write_json(job.output["steering"], steering)
