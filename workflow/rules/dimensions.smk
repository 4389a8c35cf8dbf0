# From a fitted model to new axes for its code, and to what its dimensions mean and do.


rule lens:
    input:
        unpack(lens_inputs),
        item_factors=f"{DATA}/{{seed}}/item_factors.parquet",
        trigger=rerun_trigger("lens"),
    output:
        model=update(f"{RUN}/model.npz"),
        description=update(f"{RUN}/model.json"),
        codes=update(f"{RUN}/codes.parquet"),
    log:
        f"{RESULTS}/logs/lens/{RUN_LOG}",
    wildcard_constraints:
        model=LENS_ENTRIES,
    conda:
        ENVIRONMENT
    resources:
        **estimates("lens"),
    params:
        settings=lens_settings,
        code=code_and_model("lens"),
        device=study.device,
    script:
        "../scripts/lens.py"


rule dimensions:
    input:
        model=f"{RUN}/model.npz",
        tags=f"{DATA}/tags.parquet",
        titles=f"{DATA}/titles.parquet",
        item_factors=f"{DATA}/{{seed}}/item_factors.parquet",
        trigger=rerun_trigger("dimensions"),
    output:
        dimensions=update(f"{RUN}/dimensions.json"),
    log:
        f"{RESULTS}/logs/dimensions/{RUN_LOG}",
    conda:
        ENVIRONMENT
    resources:
        **estimates("dimensions"),
    params:
        settings=no_settings,
        code=code_and_model("dimensions"),
        device=study.device,
    script:
        "../scripts/dimensions.py"


rule steering:
    input:
        model=f"{RUN}/model.npz",
        split=f"{DATA}/{{seed}}/split.parquet",
        item_factors=f"{DATA}/{{seed}}/item_factors.parquet",
        trigger=rerun_trigger("steering"),
    output:
        steering=update(f"{RUN}/steering.json"),
    log:
        f"{RESULTS}/logs/steering/{RUN_LOG}",
    conda:
        ENVIRONMENT
    resources:
        **estimates("steering"),
    params:
        settings=steering_settings,
        code=code_and_model("steering"),
        device=study.device,
    script:
        "../scripts/steering.py"
