from recprism.data.matrices import Split
from recprism.data.table_file import TableFile
from recprism.factors.choose import factors_of
from recprism.factors.settings import FactorSettings
from recprism.files import read_parquet
from recprism.study.job import running_job

with running_job() as job:
    factors = factors_of(
        Split.read(job.input["split"]),
        read_parquet(job.input["tags"]),
        read_parquet(job.input["relevance"]),
        job.settings["own"] and TableFile(**job.settings["own"]),
        FactorSettings(**job.settings["factors"]),
        job.settings["seed"],
    )
    factors.write(job.output["factors"], job.output["report"])
