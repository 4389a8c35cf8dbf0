from recprism.data.splitting import split_interactions
from recprism.files import read_parquet, write_parquet
from recprism.study.job import running_job

with running_job() as job:
    pairs = read_parquet(job.input["interactions"])
    split = split_interactions(pairs, job.settings["method"], job.settings["seed"])
    write_parquet(job.output["split"], split)
