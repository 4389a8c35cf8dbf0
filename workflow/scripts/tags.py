from recprism.data.table_file import TableFile
from recprism.factors.catalogue import read_catalogue
from recprism.factors.spelling import read_tag_list
from recprism.files import read_parquet, write_parquet
from recprism.study.job import running_job

with running_job() as job:
    tags, titles, genome = (
        [TableFile(**file) for file in job.settings[kind]] for kind in ("tags", "titles", "genome")
    )
    items = read_parquet(job.input["interactions"])["item"].unique()
    listed = read_tag_list(job.settings["tag_list"], job.settings["drop_tags"])
    catalogue = read_catalogue(items, tags, titles, genome, listed, job.threads)
    write_parquet(job.output["tags"], catalogue.tags)
    write_parquet(job.output["titles"], catalogue.titles)
    write_parquet(job.output["relevance"], catalogue.relevance)
    catalogue.write_spellings(job.output["spellings"])
