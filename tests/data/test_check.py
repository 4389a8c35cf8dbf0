from argparse import ArgumentParser

import pytest
import yaml

from recprism.commands import check


@pytest.fixture
def checked(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(dataset, *options):
        study = {"datasets": {"mine": dataset}, "models": {"toppop": {}}}
        (tmp_path / "my.yaml").write_text(yaml.safe_dump(study))
        parser = ArgumentParser()
        check.add_arguments(parser)
        check.run(parser.parse_args(["my.yaml", *options]))
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(("demo", "genre"), [("demo", "Sci-Fi"), ("demo-music", "Jazz")])
def test_a_demo_has_six_factors_and_is_the_same_each_time(demo, genre, checked):
    report = checked({"source": demo})
    assert report.count("% ") == 6
    assert genre in report
    assert "dropped" not in report
    assert report == checked({"source": demo})


def test_it_downloads_only_when_asked_and_accounts_for_each_row(checked, mirror, published):
    dataset = {"source": "ml-1m", "mirror": mirror.url, "min_rating": 4}
    assert "Add --download" in checked(dataset)
    assert not mirror.requests
    report = checked(dataset, "--download")
    low = sum(stars < 4 for _, _, stars, _ in published[1].ratings)
    assert f"-{low} ratings below min_rating 4" in report
    assert "separated by '::', no header" in report
    assert "80 of 80 items have tags" in report
