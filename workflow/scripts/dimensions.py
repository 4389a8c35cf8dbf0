"""A model, with or without a lens → what each of its dimensions means, and does to some lists."""

import recprism.jobs.warm_start  # noqa: F401
from recprism.dimensions.description import describe_model
from recprism.dimensions.examples import steered_examples
from recprism.dimensions.stored import read_coded
from recprism.files import read_indexed, read_parquet, write_json
from recprism.items.labels import ItemLabels
from recprism.jobs.job import running_job

with running_job(snakemake) as job:
    coded = read_coded(job.input["model"], job.params["device"])
    labels = ItemLabels.of(
        coded.trained.items,
        read_parquet(job.input["titles"]),
        read_parquet(job.input["tags"]),
        read_indexed(job.input["item_factors"]),
    )
    described, examples = describe_model(coded, labels, others=[]), steered_examples(coded, labels)
    write_json(job.output["dimensions"], {"dimensions": described, "examples": examples})
