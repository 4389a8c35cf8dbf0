import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from recprism.bundle import BUNDLE
from recprism.jobs.launch import announced_jobs


def snakemake(folder, dataset, *options, name="s"):
    """The rules that ran, or would run, for one seed's factors."""
    study = {"seeds": [1], "datasets": {"films": dataset}, "models": {"toppop": {}}}
    (folder / f"{name}.yaml").write_text(json.dumps(study))
    command = [sys.executable, "-m", "snakemake", f"results/{name}/data/films/1/factors.parquet"]
    command += ["-s", BUNDLE / "Snakefile", "--cores=1", f"--configfile={name}.yaml", *options]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return {title.split()[0] for title in announced_jobs(run.stdout + run.stderr)}


def test_a_download_stays_and_tags_rerun_no_split(mirror, tmp_path):
    tags = tmp_path / "it's {my} tags.csv"
    tags.write_text("item,tag\n1,noir\n")
    dataset = {"source": "ml-1m", "mirror": mirror.url, "tags": tags.name}
    stages = {"load", "filter", "split", "tags", "factors"}
    assert snakemake(tmp_path, dataset) == {"download", *stages}
    assert snakemake(tmp_path, dataset, "--dry-run", "--forceall") == stages

    tags.touch()
    (tmp_path / "resources/downloads/ml-1m.zip").touch()
    moved = dataset | {"mirror": f"{mirror.url}/elsewhere", "factors": {"clusters": 3}}
    assert snakemake(tmp_path, moved, "--dry-run") == {"factors"}
    tags.write_text("item,tag\n2,noir\n")
    assert snakemake(tmp_path, dataset, "--dry-run") == {"tags", "factors"}
    assert mirror.requests == ["/ml-1m.zip"]


def test_two_studies_may_fetch_one_download_at_once(mirror, tmp_path):
    def both(*options):
        dataset = {"source": "ml-1m", "mirror": mirror.url}
        with ThreadPoolExecutor() as pool:
            return list(pool.map(lambda n: snakemake(tmp_path, dataset, *options, name=n), "ab"))

    assert all("factors" in rules for rules in both())
    assert both("--dry-run") == [set(), set()]
