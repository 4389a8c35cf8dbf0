import recprism.jobs.warm_start  # noqa: F401
from recprism.datasets.plan import DatasetPlan
from recprism.datasets.stages import filter_rows
from recprism.files import read_json, read_parquet, write_json, write_parquet
from recprism.jobs.job import running_job

with running_job(snakemake) as job:
    plan = DatasetPlan.from_json(job.params["plan"])
    rows, summary = read_parquet(job.input["rows"]), read_json(job.input["summary"])
    pairs, statistics = filter_rows(plan, rows, summary)
    write_parquet(job.output["interactions"], pairs)
    write_json(job.output["statistics"], statistics)
