import recprism.jobs.warm_start  # noqa: F401
from recprism.datasets.plan import DatasetPlan
from recprism.datasets.stages import load_items
from recprism.files import read_parquet, write_json, write_parquet
from recprism.jobs.job import running_job

with running_job(snakemake) as job:
    plan = DatasetPlan.from_json(job.params["plan"])
    metadata = load_items(plan, read_parquet(job.input["interactions"]), job.threads)
    write_parquet(job.output["tags"], metadata.tags)
    write_parquet(job.output["titles"], metadata.titles)
    write_parquet(job.output["relevance"], metadata.relevance)
    metadata.write_spellings(job.output["spellings"])
    write_json(job.output["summary"], metadata.summary)
