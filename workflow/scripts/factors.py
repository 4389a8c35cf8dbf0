import pyarrow as pa

import recprism.jobs.warm_start  # noqa: F401
from recprism.datasets.plan import DatasetPlan
from recprism.datasets.stages import find_factors
from recprism.factors.items import factors_of_seen_items
from recprism.files import read_parquet, write_parquet
from recprism.interactions.matrices import SplitMatrices
from recprism.jobs.job import running_job

with running_job(snakemake) as job:
    plan = DatasetPlan.from_json(job.params["plan"])
    split = SplitMatrices.read(job.input["split"])
    tags, relevance = read_parquet(job.input["tags"]), read_parquet(job.input["relevance"])
    factors = find_factors(plan, split, tags, relevance, job.settings["seed"])
    factors.write(job.output["factors"], job.output["report"])
    of_items = factors_of_seen_items(
        split.history, split.items, relevance or tags, plan.factors, job.settings["seed"]
    )
    write_parquet(job.output["item_factors"], pa.Table.from_pandas(of_items.reset_index()))
