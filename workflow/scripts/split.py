import recprism.jobs.warm_start  # noqa: F401
from recprism.datasets.plan import DatasetPlan
from recprism.datasets.stages import split_pairs
from recprism.files import read_parquet, write_json, write_parquet
from recprism.jobs.job import running_job

with running_job(snakemake) as job:
    plan = DatasetPlan.from_json(job.params["plan"])
    pairs = read_parquet(job.input["interactions"])
    split, summary = split_pairs(plan, pairs, job.settings["seed"])
    write_parquet(job.output["split"], split)
    write_json(job.output["summary"], summary)
