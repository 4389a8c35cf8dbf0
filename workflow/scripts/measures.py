"""User codes and factors → the representation measures and their nulls."""

from recprism.factors.users import Factors
from recprism.files import write_json
from recprism.jobs.job import running_job
from recprism.measures.settings import MeasureSettings
from recprism.measures.stored import measure_stored

with running_job(snakemake) as job:
    measurement = measure_stored(
        job.input["codes"],
        Factors.read(job.input["factors"], job.input["factor_notes"]),
        MeasureSettings(**job.settings["measures"]),
        job.settings["seed"],
        job.settings["names"],
        job.threads,
    )
    write_json(job.output["measures"], measurement.to_dict())
