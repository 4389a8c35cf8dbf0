# How the results came about.


rule provenance:
    input:
        finished_results,
        trigger=rerun_trigger("provenance"),
    output:
        provenance=f"{RESULTS}/provenance.json",
    log:
        f"{RESULTS}/logs/provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=provenance_settings,
        code=code_of("provenance"),
        config=study.model_dump(mode="json", by_alias=True),
        sources=source_files,
    script:
        "../scripts/provenance.py"
