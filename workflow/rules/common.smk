# The checked study, and what all rules share.

import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

from recprism.errors import InputError
from recprism.jobs.environment import prepare_environment
from recprism.jobs.folder import study_folder
from recprism.jobs.invocation import VARIABLE, Invocation
from recprism.jobs.plan import Plan
from recprism.study.config import check_study
from recprism.study.workflow_config import as_typed


@contextmanager
def plain_errors():
    try:
        yield
    except InputError as error:
        Plan(error=str(error)).publish()
        # Snakemake would add a traceback to any exception, an exit included.
        print(f"Error in {error}", file=sys.stderr, flush=True)
        os._exit(2)


with plain_errors():
    CONFIG, SOURCE = as_typed(config, [Path(path) for path in workflow.configfiles])
    # Runs to leave out of the summaries; `recprism status --tables` sets this.
    UNFINISHED = {(data, model, int(seed)) for data, model, seed in CONFIG.pop("unfinished", [])}
    study = check_study(CONFIG, SOURCE)

# A cluster's node reads the workflow again, to run a job that has been planned already.
IS_PLANNING = Invocation.is_new()
if IS_PLANNING:
    Invocation.begin(on_cluster=workflow.nodes is not None, owns_folder=not UNFINISHED)
INVOCATION = Invocation.inherited()
prepare_environment()

RESULTS = study_folder(study.name)
DATA = f"{RESULTS}/data/{{dataset}}"
RUN = f"{RESULTS}/runs/{{dataset}}/{{model}}/{{seed}}"
RUN_LOG = "{dataset}/{model}/{seed}.log"
FITTED_ENTRIES = "|".join(re.escape(name) for name, entry in study.models.items() if not entry.lens)
LENS_ENTRIES = (
    "|".join(re.escape(name) for name, entry in study.models.items() if entry.lens) or "(?!)"
)
ENVIRONMENT = str(BUNDLE / "envs/recprism.yaml")


envvars:
    VARIABLE,


wildcard_constraints:
    dataset="|".join(map(re.escape, study.datasets)),
    model="|".join(map(re.escape, study.models)),
    seed=r"\d+",
