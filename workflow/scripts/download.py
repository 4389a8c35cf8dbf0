import recprism.jobs.warm_start  # noqa: F401
from recprism.datasets.download import download
from recprism.jobs.job import running_job

with running_job(snakemake) as job:
    download(job.output["file"], **job.settings["origin"])
