# The cores, memory, time and GPUs that jobs ask for. None of them reruns anything.

from joblib import cpu_count

from recprism.jobs import estimates, model_costs

ON_CLUSTER = workflow.nodes is not None or workflow.remote_exec

# More jobs than the machine has cores would only slow each other down.
if workflow.resource_settings.cores and not ON_CLUSTER:
    workflow.register_resource("_cores", min(workflow.cores, cpu_count()))


def size_of(dataset):
    """Snakemake asks again when it submits a job, by which time the counts exist."""
    try:
        return model_costs.Size.read(Path(f"{DATA}/statistics.json".format(dataset=dataset)))
    except InputError:
        return model_costs.Size()


def estimate(name, wildcards):
    plan = PLANS[wildcards.dataset]
    if name in ("load", "filter", "tags"):
        files = plan.files_of("tags" if name == "tags" else "load")
        return estimates.estimate_reading([Path(file.path) for file in files])
    size = size_of(wildcards.dataset)
    if name in ("split", "factors"):
        return estimates.estimate_preparing(size)
    return estimates.estimate_run(name, study, recipe_of(wildcards), size)


def gpus(wildcards, rulename):
    loads_model = rulename in ("tune", "fit", "effectiveness", "facets")
    wanted = study.device == "cuda" and loads_model and model_costs.uses_gpu(recipe_of(wildcards))
    return 1 if wanted else None


def training_threads(wildcards):
    estimated = ON_CLUSTER and "threads" not in study.model_fields_set and study.device != "cuda"
    return estimate("tune", wildcards).threads if estimated else study.threads


ESTIMATES = {
    "mem_mb": lambda wildcards, rulename, attempt: estimate(rulename, wildcards).mem_mb(attempt),
    "runtime": lambda wildcards, rulename, attempt: estimate(rulename, wildcards).runtime(attempt),
    "gpu": gpus,
}
