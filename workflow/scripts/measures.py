"""User codes and factors → the representation measures and their nulls."""

from recprism.files import read_json, write_json
from recprism.jobs.job import running_job
from recprism.measures.measure import measure
from recprism.measures.settings import MeasureSettings
from recprism.measures.stored import read_columns

with running_job(snakemake) as job:
    codes, dimension_names = read_columns(job.input["codes"])
    factors, factor_names = read_columns(job.input["factors"])
    measurement = measure(
        codes,
        factors,
        dimension_names,
        factor_names,
        MeasureSettings(**job.settings["measures"]),
        seed=job.settings["seed"],
        names=job.settings["names"],
        threads=job.threads,
        why_no_factors=read_json(job.input["factor_notes"])["reason"],
    )
    write_json(job.output["measures"], measurement.to_dict())
