# The checked study, and what all rules share.

import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

from recprism.errors import InputError
from recprism.study.config import check_study
from recprism.study.config_file import read_config
from recprism.jobs.fingerprints import code_digest
from recprism.jobs.folder import study_folder


@contextmanager
def plain_errors():
    try:
        yield
    except InputError as error:
        # Snakemake would add a traceback to any exception, an exit included.
        print(f"Error in {error}", file=sys.stderr, flush=True)
        os._exit(2)


# Runs to leave out of the summaries; `recprism status --tables` sets this.
UNFINISHED = {(data, model, int(seed)) for data, model, seed in config.pop("unfinished", [])}

with plain_errors():
    for path in workflow.configfiles:
        read_config(Path(path))
    study = check_study(config, Path(workflow.configfiles[-1]))

RESULTS = study_folder(study.name)
DATA = f"{RESULTS}/data/{{dataset}}"
RUN = f"{RESULTS}/runs/{{dataset}}/{{model}}/{{seed}}"
RUN_LOG = "{dataset}/{model}/{seed}.log"
SCRIPTS = BUNDLE / "workflow/scripts"
ENVIRONMENT = str(BUNDLE / "envs/recprism.yaml")

# Runs the script of the rule's name; frame.smk gives each such rule its command.
JOB = "NUMBA_NUM_THREADS={threads} {params.command} {threads}"


wildcard_constraints:
    dataset="|".join(map(re.escape, study.datasets)),
    model="|".join(map(re.escape, study.models)),
    seed=r"\d+",


def tracked(script, *modules, untracked=None, **settings):
    """A job's settings. A change in these or in its code reruns it; one in `untracked` does not."""
    code = code_digest(SCRIPTS / f"{script}.py", *modules)
    return {"tracked": {"code": code, **settings}, "untracked": untracked or {}}
