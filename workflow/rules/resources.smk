# The cores, memory, time and GPUs that jobs ask for. None of them reruns anything.

from recprism.jobs import model_costs
from recprism.jobs.attempts import exhausted
from recprism.jobs.estimates import estimate_preparing, estimate_reading, estimate_run

CLUSTER = study.cluster
LOAD_A_MODEL = {"tune", "fit", "effectiveness", "facets", "lens", "dimensions", "steering"}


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
        return estimate_reading([Path(file.path) for file in files])
    size = size_of(wildcards.dataset)
    if name in ("split", "factors"):
        return estimate_preparing(size)
    return estimate_run(name, study, wildcards.dataset, recipe_of(wildcards), size)


def uses_gpu(name, wildcards):
    """On a cluster, only `device: cuda` asks for one."""
    devices = ["cuda"] if INVOCATION.on_cluster else ["cuda", "auto"]
    may_use = name in LOAD_A_MODEL and study.device in devices
    return may_use and model_costs.uses_gpu(recipe_of(wildcards))


def estimates(name):
    """The resources of a rule's jobs. A job does not ask for one whose function gives None."""

    def too_little(wildcards):
        return exhausted(log_of(name, wildcards))

    def with_gpu(value, otherwise=None):
        return lambda wildcards: value if uses_gpu(name, wildcards) else otherwise

    def mem_mb(wildcards):
        return estimate(name, wildcards).mem_mb(too_little(wildcards))

    def runtime(wildcards):
        return estimate(name, wildcards).runtime(CLUSTER.max_hours, too_little(wildcards))

    def gpu_mem_mb(wildcards):
        return estimate(name, wildcards).gpu_mem_mb if uses_gpu(name, wildcards) else None

    resources = {"mem_mb": mem_mb, "runtime": runtime}
    if not INVOCATION.on_cluster:
        return resources | {"gpu_mem_mb": gpu_mem_mb}
    resources |= {"gpu": with_gpu(1), "gpu_model": with_gpu(CLUSTER.gpu_model)}
    if CLUSTER.partition or (CLUSTER.gpu_partition and name in LOAD_A_MODEL):
        gpu_partition = CLUSTER.gpu_partition or CLUSTER.partition
        resources["slurm_partition"] = with_gpu(gpu_partition, CLUSTER.partition)
    return resources


def training_threads(wildcards):
    is_open = "threads" not in study.model_fields_set and study.device != "cuda"
    return (
        estimate("tune", wildcards).threads if INVOCATION.on_cluster and is_open else study.threads
    )
