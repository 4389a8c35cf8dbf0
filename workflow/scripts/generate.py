import recprism.jobs.warm_start  # noqa: F401
from recprism.datasets.demo import write_demo
from recprism.jobs.job import running_job

with running_job(snakemake) as job:
    write_demo(job.settings["demo"], job.output["ratings"], job.output["catalogue"])
