from concurrent.futures import ThreadPoolExecutor

from tests.workflow.studies import Study


def snakemake(folder, dataset, *options, name="s", dry=False):
    """The rules that did work, or would run, for one seed's factors."""
    config = {"seeds": [1], "datasets": {"films": dataset}, "models": {"toppop": {}}}
    study, target = Study(folder, config, name), f"results/{name}/data/films/1/factors.parquet"
    return {title.split()[0] for title in (study.plan if dry else study.jobs)(target, *options)}


def test_a_download_stays_and_tags_rerun_no_split(mirror, tmp_path):
    tags = tmp_path / "it's {my} tags.csv"
    tags.write_text("item,tag\n1,noir\n")
    dataset = {"source": "ml-1m", "mirror": mirror.url, "checksums": False, "tags": tags.name}
    stages = {"load", "filter", "split", "tags", "factors"}
    assert snakemake(tmp_path, dataset) == {"download", *stages}
    assert snakemake(tmp_path, dataset, "--forceall") == stages

    tags.touch()
    (tmp_path / "resources/downloads/ml-1m.zip").touch()
    moved = dataset | {"mirror": f"{mirror.url}/elsewhere", "factors": {"clusters": 3}}
    assert snakemake(tmp_path, moved, dry=True) == {"factors"}
    tags.write_text("item,tag\n2,noir\n")
    assert snakemake(tmp_path, dataset, dry=True) == {"tags", "factors"}
    assert mirror.requests == ["/ml-1m.zip"]


def test_two_studies_may_fetch_one_download_at_once(mirror, tmp_path):
    def both(dry=False):
        dataset = {"source": "ml-1m", "mirror": mirror.url, "checksums": False}
        with ThreadPoolExecutor() as pool:
            return list(pool.map(lambda n: snakemake(tmp_path, dataset, name=n, dry=dry), "ab"))

    assert all("factors" in rules for rules in both())
    assert both(dry=True) == [set(), set()]
