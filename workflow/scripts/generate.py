from recprism.data.demo import write_demo
from recprism.study.job import running_job

with running_job() as job:
    write_demo(job.settings["demo"], job.output["ratings"], job.output["catalogue"])
