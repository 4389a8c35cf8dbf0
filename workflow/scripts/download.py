from recprism.data.download import download
from recprism.study.job import running_job

with running_job() as job:
    download(job.output["file"], **job.settings["origin"])
