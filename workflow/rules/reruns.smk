# When a job runs: when its settings, code or files differ from those in the record of its last run.
#
# Each rule has the input `trigger=rerun_trigger(NAME)` and the params `settings` and `code`.
# Outputs marked `update` outlast the start of their job, which keeps them if nothing has changed.

import atexit
from dataclasses import replace

from recprism.jobs import fork_server
from recprism.jobs.code_digests import model_modules
from recprism.jobs.folder import claim, is_claimed
from recprism.jobs.planning import Planner, trigger_path
from recprism.jobs.records import recorded_settings

SCRIPTS = BUNDLE / "workflow/scripts"
RULE_NAMES = []
LOCKS = []

if IS_PLANNING:
    PLANNER = Planner(RESULTS, INVOCATION.id, is_beside_a_run=is_claimed(Path(RESULTS)))
    atexit.register(lambda: LOCKS or PLANNER.plan().publish())


def code_of(script, *resources):
    """A job's code is its script and all that it imports. `resources` are other files it needs."""
    code = {"script": str(SCRIPTS / f"{script}.py"), "resources": list(map(str, resources))}
    return lambda wildcards: code


def code_and_model(script):
    """A job that trains or loads a model also runs that model's code."""
    return lambda wildcards: code_of(script)(wildcards) | {"modules": modules_of(wildcards)}


def modules_of(wildcards):
    return model_modules(recipe_of(wildcards).model)


def log_of(name, wildcards):
    return str(getattr(rules, name).log[0]).format_map(dict(wildcards.items()))


def is_outdated(name, wildcards):
    declared, values = getattr(rules, name), dict(wildcards.items())
    return PLANNER.is_outdated(
        title=" ".join([name, *values.values()]),
        log=log_of(name, wildcards),
        outputs=[str(output).format_map(values) for output in declared.output],
        settings=recorded_settings(
            declared.params.settings(wildcards), declared.params.code(wildcards)
        ),
    )


def rerun_trigger(name):
    """An input that is newer than the job's outputs if the job is outdated, and else ancient."""
    RULE_NAMES.append(name)

    def trigger(wildcards):
        if not IS_PLANNING:
            return ancient(trigger_path(RESULTS))
        return PLANNER.trigger if is_outdated(name, wildcards) else ancient(PLANNER.trigger)

    return trigger


def start_run():
    """Lock the study, and delete the summaries that this run outdates, wanted by it or not."""
    if not IS_PLANNING:
        return
    plan = PLANNER.plan()
    with plain_errors():
        LOCKS.append(claim(Path(RESULTS), INVOCATION.id) if INVOCATION.owns_folder else None)
    if not INVOCATION.on_cluster and len(plan.pending) >= fork_server.LEAST_JOBS:
        fork_server.start()
    for name in RULE_NAMES:
        if "{" not in getattr(rules, name).log[0]:
            is_outdated(name, {})
    PLANNER.delete_old_summaries()
    replace(plan, has_started=True).publish()
