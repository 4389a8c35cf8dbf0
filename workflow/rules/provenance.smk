# How the results came about.


rule provenance:
    input:
        finished_results,
    output:
        provenance=f"{RESULTS}/provenance.json",
    log:
        f"{RESULTS}/logs/provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=provenance_settings,
    shell:
        JOB
