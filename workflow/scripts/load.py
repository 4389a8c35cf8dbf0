import recprism.jobs.warm_start  # noqa: F401
from recprism.datasets.plan import DatasetPlan
from recprism.datasets.stages import load_rows
from recprism.files import write_json, write_parquet
from recprism.jobs.job import running_job

with running_job(snakemake) as job:
    plan = DatasetPlan.from_json(job.params["plan"])
    rows, summary = load_rows(plan, job.threads)
    write_parquet(job.output["rows"], rows)
    write_json(job.output["summary"], summary)
