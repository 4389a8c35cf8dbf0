"""Each change reruns exactly the jobs that it affects."""

import os
import shutil
import time
from pathlib import Path

import pytest

from recprism.bundle import BUNDLE
from recprism.files import read_json
from recprism.jobs.code_digests import script_digest
from recprism.models.table import MODELS
from tests.workflow.studies import METRICS, Study


def titles(rules, *wildcards):
    return {" ".join([rule, *map(str, wildcards)]) for rule in rules.split()}


def own(dataset="shop", seed=1):
    return titles("tune fit effectiveness measures", dataset, "own", seed)


def of_seed(dataset, seed):
    toppop = titles("fit effectiveness", dataset, "toppop", seed)
    return titles("split factors", dataset, seed) | toppop | own(dataset, seed)


def of_dataset(dataset):
    return titles("load filter tags", dataset) | of_seed(dataset, 1)


def put(config, key, value):
    *parents, last = key.split(".")
    for parent in parents:
        config = config[parent]
    config[last] = value


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def backwards(config):
    if not isinstance(config, dict):
        return config
    return {key: backwards(value) for key, value in reversed(config.items())}


MEASURES = {"measures shop own 1"}
EFFECTIVENESS = {"effectiveness shop own 1", "effectiveness shop toppop 1"}
CHANGES = [
    ("models.own.damping", {"low": 0, "high": 1}, own()),
    ("seeds", [1, 2], of_seed("shop", 2)),
    ("models.ease", {"l2": 1}, titles("fit effectiveness", "shop ease 1")),
    ("datasets.mall", {"interactions": "ratings.csv"}, of_dataset("mall")),
    ("datasets.shop.factors.clusters", 2, {"factors shop 1", *MEASURES}),
    ("measures.probe", "logistic_regression", MEASURES),
    ("measures.lime_samples", 50, MEASURES),
    ("metrics", ["ndcg@10", "disentanglement", "recall@5"], EFFECTIVENESS),
    ("metrics", ["ndcg@10", "disentanglement", "completeness"], MEASURES),
]


@pytest.mark.parametrize(("key", "value", "jobs"), CHANGES, ids=[each[0] for each in CHANGES])
def test_a_changed_config_reruns_what_it_affects_even_without_snakemakes_memory(
    study, key, value, jobs
):
    shutil.rmtree(study.folder / ".snakemake")
    put(study.config, key, value)
    assert study.plan(METRICS) == jobs | {"summarise"}


@pytest.fixture
def package(study, tmp_path):
    """The source of a copy of RecPrism, which the study then runs on."""
    installation = tmp_path / "elsewhere"
    for name in ("src", "workflow", "profiles", "envs", "resources/movie-tags.yaml", "Snakefile"):
        (installation / name).parent.mkdir(parents=True, exist_ok=True)
        copy = shutil.copytree if (BUNDLE / name).is_dir() else shutil.copy
        copy(BUNDLE / name, installation / name)
    study.import_first(installation / "src")
    return installation / "src/recprism"


def test_harmless_changes_rerun_nothing(study, package):
    edit(package / "models/toppop.py", '"""Top-', '# A comment.\n"""The Top-')
    edit(package / "reading/unpack.py", 'InputError(f"', 'InputError(f"Alas, {__name__}: ')
    edit(package / "tuning/search.py", "resumed after %d trials", "going on after %d trials")
    edit(study.folder / "plug_in.py", "import numpy", "# A comment.\nimport numpy")
    (study.folder / "ratings.csv").rename(study.folder / "it's {my} $data.csv")
    (study.folder / "tags.csv").touch()
    put(study.config, "datasets.shop.interactions", "it's {my} $data.csv")
    study.config = backwards(study.config) | {"models": study.config["models"]}
    study.config |= {"threads": 2, "device": "cpu"}
    resources = ["--set-resources", "fit:mem_mb=123", "--set-threads", "load=1"]
    assert study.plan(METRICS, *resources) == set()


def test_changed_code_reruns_the_jobs_that_run_it(study, package):
    edit(package / "models/toppop.py", "np.float32", "np.float64")
    assert study.plan(METRICS) == titles("fit effectiveness", "shop toppop 1") | {"summarise"}
    edit(package / "files.py", "write_page_checksum=True", "write_page_checksum=False")
    assert study.plan(METRICS) == of_dataset("shop") | {"summarise"}


def test_a_new_metric_in_the_code_loses_no_trial_and_refits_nothing(study, package):
    edit(package / "effectiveness/names.py", '"mrr",', '"mrr", "any_hit",')
    edit(package / "effectiveness/metrics.py", '"mrr":', '"any_hit": lambda h, n: h.any(1), "mrr":')
    before = study.fits()
    assert study.jobs("results/tiny/runs/shop/own/1/model.npz") == {"tune shop own 1"}
    assert study.fits() == before


def test_work_stops_where_a_job_makes_the_same_files_again(study, finished):
    ratings = study.folder / "ratings.csv"
    ratings.write_bytes(ratings.read_bytes().replace(b"\n", b"\r\n"))
    assert study.jobs(METRICS) == {"load shop", "summarise"}
    assert "Ran 2 jobs" in study.console
    assert (study.folder / METRICS).read_text() == (finished.folder / METRICS).read_text()

    (study.results / "data/shop/loaded.parquet").unlink()
    assert study.jobs("results/tiny/runs/shop/toppop/1/model.npz") == {"load shop"}
    assert study.plan("runs") == set()


def test_a_copy_without_its_file_times_starts_no_job(study):
    shutil.rmtree(study.folder / ".snakemake")
    newest_first = sorted(study.results.rglob("*.*"), key=lambda path: -path.stat().st_mtime)
    for second, path in enumerate(newest_first):
        os.utime(path, (1e9 + second, 1e9 + second))
    assert study.plan(METRICS) == set()


def test_an_outdated_file_that_is_dated_in_the_future_is_made_again(study):
    for path in (study.results / "runs/shop/own/1/measures.json", *study.results.glob("*.csv")):
        os.utime(path, (time.time() + 3600,) * 2)
    study.config["measures"]["lime_samples"] = 50
    assert study.plan(METRICS) == MEASURES | {"summarise"}


def test_a_forced_job_does_its_work(study):
    model = "results/tiny/runs/shop/toppop/1/model.npz"
    assert study.jobs(model, "--forcerun", "fit") == {"fit shop toppop 1"}


def test_a_renamed_entry_repeats_no_trial(study):
    before = study.fits()
    study.config["models"]["mine"] = study.config["models"].pop("own")
    assert study.jobs("results/tiny/runs/shop/mine/1/tuning.json") == {"tune shop mine 1"}
    assert study.fits() == before


def test_a_search_whose_model_was_edited_says_why_it_starts_again(study):
    before = study.fits()
    edit(study.folder / "plug_in.py", "[:3]", "[:2]")
    assert study.jobs("results/tiny/runs/shop/own/1/tuning.json") == {"tune shop own 1"}
    assert "tune shop own 1: The search starts again, because the code" in study.console
    assert study.fits() == before + 3


def test_no_old_table_or_report_stays_beside_new_numbers(study):
    assert study.jobs() >= {"tables", "figures", "report"}
    assert "ndcg@10" in study.console.lower()
    assert len(study.console.splitlines()) < 60
    assert study.plan() == set()

    del study.config["models"]["own"]
    assert study.jobs(METRICS) == {"summarise"}
    for name in ("tables", "figures", "report.html", "provenance.json"):
        assert not (study.results / name).exists()


def test_changed_data_reruns_what_reads_it(study):
    edit(study.folder / "tags.csv", "i0,noir", "i0,jazz")
    assert study.plan(METRICS) == {"tags shop", "factors shop 1", *MEASURES, "summarise"}
    edit(study.folder / "ratings.csv", "u1,", "u2,")
    assert study.plan(METRICS) == of_dataset("shop") | {"summarise"}


@pytest.mark.parametrize(
    ("module", "old", "new"), [("plug_in.py", "[:3]", "[:2]"), ("plug_in_scale.py", "1", "10")]
)
def test_an_edited_plug_in_or_its_helper_reruns_that_model(study, module, old, new):
    edit(study.folder / module, old, new)
    assert study.plan(METRICS) == own() | {"summarise"}


def test_no_job_follows_a_model_that_it_does_not_use():
    modules = {path.rpartition(".")[0] for path in MODELS.values()}
    for script in ("tune", "fit", "effectiveness"):
        path = Path(BUNDLE / f"workflow/scripts/{script}.py")
        assert all(script_digest(path, module) != script_digest(path) for module in modules)


def test_more_trials_continue_the_search_and_fixing_a_model_forgets_none(study):
    tuning = study.results / "runs/shop/own/1/tuning.json"
    before, first = study.fits(), read_json(tuning)["trials"]
    study.config["tuning"]["trials"] = 5
    assert study.jobs(METRICS) >= {"tune shop own 1", "fit shop own 1"}
    assert read_json(tuning)["trials"][:3] == first
    assert study.fits() == before + 2 + 1

    refit = own() - {"tune shop own 1"} | {"summarise"}
    study.config["models"]["own"]["damping"] = 0.25
    assert study.jobs(METRICS) == refit
    assert read_json(tuning.with_name("model.json"))["settings"] == {"damping": 0.25}
    del study.config["models"]["own"]["damping"]
    assert study.plan(METRICS) == refit


def test_a_removed_model_leaves_every_table_and_costs_nothing_to_bring_back(study, finished):
    entry = study.config["models"].pop("own")
    assert study.jobs(METRICS, "provenance") == {"summarise", "provenance"}
    assert not [path for path in study.results.glob("*.csv") if ",own," in path.read_text()]
    provenance = read_json(study.results / "provenance.json")
    rules = sorted(job["rule"] for job in provenance["jobs"])
    assert rules == ["effectiveness", "filter", "fit", "load", "split"]

    study.config["models"]["own"] = entry
    assert study.plan(METRICS) == {"summarise"}


def test_a_metric_added_and_removed_again_gives_the_first_table(study, finished):
    study.config["metrics"].append("recall@5")
    study.run("runs")
    study.config["metrics"].pop()
    assert study.jobs(METRICS) == EFFECTIVENESS | {"summarise"}
    assert (study.folder / METRICS).read_text() == (finished.folder / METRICS).read_text()


def test_a_renamed_study_reruns_only_its_summaries(study):
    study.results.rename(study.results.with_name("renamed"))
    renamed = Study(study.folder, name="renamed")
    assert renamed.plan("results/renamed/metrics.csv") == {"summarise"}
