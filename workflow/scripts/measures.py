"""User codes and factors → the representation measures and their nulls."""

import recprism.jobs.warm_start  # noqa: F401
from recprism.dimensions.stored import read_coded
from recprism.factors.users import Factors
from recprism.files import write_json
from recprism.jobs.job import running_job
from recprism.measures.settings import MeasureSettings
from recprism.measures.stored import measure_stored

with running_job(snakemake) as job:
    twin = read_coded(job.input["model"]).twin if "model" in job.input else None
    measurement = measure_stored(
        job.input["codes"],
        Factors.read(job.input["factors"], job.input["factor_notes"]),
        MeasureSettings(**job.settings["measures"]),
        job.settings["seed"],
        job.settings["names"],
        job.threads,
        job.settings["lens"],
        twin,
    )
    write_json(job.output["measures"], measurement.to_dict())
