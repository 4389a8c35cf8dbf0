from recprism.data.filtering import filter_interactions
from recprism.files import read_json, read_parquet, write_json, write_parquet
from recprism.study.job import running_job

with running_job() as job:
    rows, account = read_parquet(job.input["rows"]), read_json(job.input["account"])
    pairs, statistics = filter_interactions(rows, account, **job.settings["filtering"])
    write_parquet(job.output["interactions"], pairs)
    write_json(job.output["statistics"], statistics)
