"""The checked study, and what all rules share."""

import json
import os
import re
import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from recprism.errors import InputError
from recprism.study.config import check_study
from recprism.study.fingerprints import code_digest, file_checksum

try:
    study = check_study(config, Path(workflow.configfiles[-1]))
except InputError as error:
    # Snakemake would add a traceback to any exception, an exit included.
    print(f"Error in {error}", file=sys.stderr, flush=True)
    os._exit(2)

RESULTS = f"results/{study.name}"
SCRIPTS = BUNDLE / "workflow/scripts"
ENVIRONMENT = str(BUNDLE / "envs/recprism.yaml")
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
PYTHON = "python" if IN_CONDA else sys.executable

# A shell job, unlike a script job, is not rerun by a reinstall; `tracked` follows its code.
JOB = (
    "{PYTHON:q} -P {SCRIPTS:q}/{rule}.py {params.settings:q} {params.files:q} {log:q} "
    "{threads} {study.device}"
)


wildcard_constraints:
    dataset="|".join(map(re.escape, study.datasets)),
    model="|".join(map(re.escape, study.models)),
    seed=r"\d+",


def tracked(script, *modules, **settings):
    """All that a job's result depends on besides its inputs, in a form that Snakemake compares."""
    code = code_digest(SCRIPTS / f"{script}.py", *modules)
    return json.dumps({"code": code, **settings}, sort_keys=True)


def named_files(wildcards, input, output):
    """The files that a script asks for by name. Lists only order the jobs."""
    sides = {"input": input, "output": output}
    return json.dumps(
        {
            side: {name: path for name, path in files.items() if isinstance(path, str)}
            for side, files in sides.items()
        }
    )


def checksum(path):
    return file_checksum(Path(path), memory=Path(".snakemake/checksums"))
