# Memory, run time, threads and GPUs are estimated for each job: see docs/cluster.md.
executor: slurm
jobs: 100
cores: 16  # the most that one job, or one group of jobs, may ask for
local-cores: 1
retries: 3  # each with twice the time or twice the memory, whichever ran out
slurm-requeue: true  # a long search or fit returns to the queue before its time is up
slurm-pass-command-as-script: true  # or the shell would expand a $ in a path
keep-going: true
latency-wait: 60
show-failed-logs: true

# For the summaries, which have no estimate of their own.
default-resources:
  mem_mb: 4000 * attempt
  runtime: 30 * attempt
  # slurm_partition: your-partition
  # slurm_account: your-account

# Short jobs share a submission. Downloads run on the login node.
groups:
  load: read
  filter: read
  split: prepare
  tags: prepare
  factors: prepare
