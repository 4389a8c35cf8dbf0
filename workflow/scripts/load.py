from recprism.data.interactions import read_interactions
from recprism.data.table_file import TableFile
from recprism.files import write_json, write_parquet
from recprism.study.job import running_job

with running_job() as job:
    file = TableFile(**job.settings["file"])
    rows, account = read_interactions(file, job.settings["needs"], job.threads)
    write_parquet(job.output["rows"], rows)
    write_json(job.output["account"], account)
