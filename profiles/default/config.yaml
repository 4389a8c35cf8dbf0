# Snakemake reads this profile on every run, beside any that you name.

# Each job's record, kept with the results, says whether its outputs are whole and up to date.
rerun-triggers: [mtime]
ignore-incomplete: true

# Each study has a lock of its own, which a killed run does not leave behind.
nolock: true

# Jobs under `--sdm conda` find RecPrism through PYTHONPATH.
conda-not-block-search-path-envvars: true

# The default scheduler starts a solver between any two jobs.
scheduler: greedy
quiet: [host, reason]
