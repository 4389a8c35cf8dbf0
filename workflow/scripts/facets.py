"""An AMA model → what its facets attend to and how users draw on them."""

import recprism.jobs.warm_start  # noqa: F401
from recprism.explanations.dataset import analyse_facets
from recprism.files import read_pairs, write_json
from recprism.interactions.matrices import SplitMatrices
from recprism.jobs.job import running_job
from recprism.models.storage import TrainedModel

with running_job(snakemake) as job:
    analysis = analyse_facets(
        TrainedModel.read(job.input["model"], job.params["device"]),
        SplitMatrices.read(job.input["split"]).test,
        dict(read_pairs(job.input["titles"], "item", "title")),
        read_pairs(job.input["tags"], "item", "tag"),
    )
    write_json(job.output["facets"], analysis)
