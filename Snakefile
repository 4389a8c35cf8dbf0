# RecPrism: from raw ratings to a study's tables, figures and report.

from snakemake.utils import min_version

from recprism.bundle import BUNDLE

min_version("9.23")

# --configfile merges into this file, so the demo is read only when no study is named.
if not workflow.configfiles:

    configfile: BUNDLE / "config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/settings.smk"
include: "workflow/rules/reruns.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/dimensions.smk"
include: "workflow/rules/scores.smk"
include: "workflow/rules/provenance.smk"
include: "workflow/rules/summary.smk"


rule all:
    default_target: True
    input:
        rules.summarise.output,
        rules.tables.output,
        rules.figures.output,
        rules.report.output,


onstart:
    start_run()
