# What every JOB gets: a command, a title, and a rerun when its record no longer holds.
#
# Snakemake's own memory of settings lies in .snakemake and is lost when results are copied, and it
# trusts old files below a job that failed. The records have neither gap.

import json
import shlex
from functools import cache, partial

from snakemake.iocontainers import Wildcards
from snakemake.settings.types import DeploymentMethod

from recprism.files import digest, write_json
from recprism.bundle import lone_package
from recprism.jobs.folder import claim
from recprism.jobs.records import changes, read_record, record_path

if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    PYTHON = ["env", f"PYTHONPATH={lone_package(Path('.snakemake/packages'))}", "python"]
else:
    PYTHON = [sys.executable]


def title(name, wildcards):
    return " ".join([name, *wildcards])


def settings_of(name, wildcards):
    settings = workflow.get_rule(name).params.settings(wildcards)
    return json.loads(json.dumps(settings, sort_keys=True))


def log_of(name, wildcards):
    return workflow.get_rule(name).expand_log(dict(wildcards.items()))[0]


def command(name, wildcards, input, output):
    """The job's order goes through a file, which keeps the console short and the shell out."""
    order = settings_of(name, wildcards) | {
        "title": title(name, wildcards),
        "named": {
            side: {key: path for key, path in files.items() if isinstance(path, str)}
            for side, files in {"input": input, "output": output}.items()
        },
        "inputs": list(input),
        "outputs": list(output),
        "log": log_of(name, wildcards),
        "folder": RESULTS,
        "device": study.device,
    }
    path = Path(f".snakemake/orders/{digest(order)}.json")
    write_json(path, order)
    return shlex.join([*PYTHON, "-P", str(SCRIPTS / f"{name}.py"), str(path)])


@cache
def rerun_if_outdated(name, values):
    wildcards = Wildcards(fromdict=dict(values))
    record = read_record(record_path(log_of(name, wildcards)))
    if record:
        changed = list(changes(record, Path(RESULTS), settings_of(name, wildcards)["tracked"]))
        if not changed:
            return
        if wildcards:
            logger.info(f"Outdated: {title(name, wildcards)} (changed: {', '.join(changed)})")
    outputs, _ = workflow.get_rule(name).expand_output(dict(values))
    workflow.dag.forcefiles.update(outputs)


def check_record(name, wildcards):
    """An input function, since Snakemake calls those as it plans each job. It adds no input."""
    rerun_if_outdated(name, tuple(wildcards.items()))
    return []


for each in workflow.rules:
    if each.shellcmd == JOB:
        each.message = "{params.title}"
        each.set_params(title=partial(title, each.name), command=partial(command, each.name))
        if workflow.is_main_process:
            each.set_input(partial(check_record, each.name))


onstart:
    # Tables of the finished runs may be made while the study is running.
    if workflow.is_main_process and not UNFINISHED:
        with plain_errors():
            workflow.study_lock = claim(Path(RESULTS))
    # Outdated summaries go first, lest a failure leave them to pass for new.
    for job in workflow.dag.needrun_jobs():
        if not job.wildcards:
            workflow.async_run(job.remove_existing_output())
