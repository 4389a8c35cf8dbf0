import pytest

from recprism.files import read_json, write_json
from recprism.models.table import MODELS
from recprism.summary import csv_files
from recprism.summary.outline import outline
from recprism.summary.results import Results, data_files
from tests.summary.studies import NASTY, NO_FACTORS, invent, read_csv, study_of


def written(sheet, folder):
    sheet.write(folder / "sheet.csv")
    return read_csv(folder / "sheet.csv")


def test_a_missing_value_is_empty_and_has_a_reason(tmp_path):
    study = study_of(["toppop", "puresvd"], metrics=["mig", "ndcg@10"], seeds=[1, 2])
    results = invent(tmp_path, study, unfinished={("films", "puresvd", 2)}, has_tags=False)
    rows = written(csv_files.metrics(results), tmp_path)
    assert list(rows[0]) == ["dataset", "model", "seed", "metric", "value", "reason", "half_width"]
    no_codes = ["", "the model has no user codes"]
    assert [row["reason"] for row in rows] == [*no_codes * 2, "", NO_FACTORS, *["not finished"] * 2]
    assert all(bool(row["value"]) != bool(row["reason"]) for row in rows)
    stored = read_json(tmp_path / "runs/films/toppop/1/effectiveness.json")
    assert float(rows[0]["value"]) == stored["values"]["ndcg@10"]
    assert {row["reason"] for row in written(csv_files.factors(results), tmp_path)} == {NO_FACTORS}


def test_rows_follow_the_configs_order_and_columns_do_not():
    def outlined(order):
        models = {"a": {"model": "puresvd"}, "ease": {}, "puresvd": {}, "toppop": {}}
        study = study_of(
            dict(order(models.items())),
            list(order(["b", "a"])),
            seeds=list(order([5, 10])),
            metrics=list(order(["mig", "ndcg@100", "mrr@20"])),
        )
        return outline(study, "s", {run: ["model.json"] for run in study.recipes})

    forward, backward = outlined(list), outlined(reversed)
    assert forward == backward | {key: backward[key][::-1] for key in ("datasets", "models")}
    assert [dataset["name"] for dataset in forward["datasets"]] == ["b", "a"]
    assert [m["title"] for m in forward["models"]] == ["a", "EASE", "PureSVD", "Top-Popular"]
    assert forward["metrics"] == ["mrr@20", "ndcg@100", "mig"]


def test_only_the_listed_files_are_read(tmp_path):
    study = study_of(["puresvd"], ["films", "music"], seeds=[1], metrics=["ndcg@10", "mig"])
    invent(tmp_path, study)
    for stale in ["runs/films/puresvd/1/tuning.json", "data/music/statistics.json"]:
        (tmp_path / stale).write_text("damaged")
    files = {
        ("films", "puresvd", 1): ["model.json", "effectiveness.json", "measures.json"],
        ("music", "puresvd", 1): [],
    }
    plan = outline(study, str(tmp_path), files)
    assert [len(data_files("s", dataset)) for dataset in plan["datasets"]] == [5, 0]
    results = Results(plan)
    assert written(csv_files.trials(results), tmp_path) == []
    rows = written(csv_files.datasets(results), tmp_path)
    assert [(row["users"], row["reason"]) for row in rows] == [("60", ""), ("", "not finished")]


def test_the_hyperparameters_stand_in_for_tuning(tmp_path):
    results = invent(tmp_path, study_of(list(MODELS), seeds=[1], metrics=["ndcg@10"]))
    written(csv_files.hyperparameters(results), tmp_path)
    again = study_of(list(MODELS), seeds=[1], tuning={"table": tmp_path / "sheet.csv"})
    for run in results.runs:
        recipe = again.recipes["films", run.model.name, 1]
        assert not recipe.needs_search
        assert recipe.fixed == run.files["model"]["settings"]


def test_a_list_setting_gets_a_column_that_tuning_ignores(tmp_path):
    study = study_of(["puresvd"], seeds=[1])
    invent(tmp_path, study)
    write_json(tmp_path / "runs/films/puresvd/1/model.json", {"settings": {"widths": [8, 4]}})
    results = Results(outline(study, str(tmp_path), {("films", "puresvd", 1): ["model.json"]}))
    (row,) = written(csv_files.hyperparameters(results), tmp_path)
    assert row["widths_json"] == "[8, 4]"
    assert "widths" not in row


def test_the_hyperparameters_have_the_published_layout(tmp_path, reference_folder):
    published = list(read_csv(reference_folder / "reference/study-best-hyperparameters.csv")[0])
    ours = list(written(csv_files.hyperparameters(invent(tmp_path, study_of())), tmp_path)[0])
    assert [name for name in ours if name in published] == published


def test_every_trial_is_a_row_and_no_name_is_a_formula(tmp_path):
    results = invent(tmp_path, study_of(["puresvd"], seeds=[1]))
    trials = written(csv_files.trials(results), tmp_path)
    assert [(row["status"], row["score"]) for row in trials] == [
        ("diverged", ""),
        ("finished", "0.3"),
    ]
    factors = written(csv_files.factors(results), tmp_path)
    assert [row["factor"] for row in factors] == ["'=1+1", *NASTY[1:]]
    assert float(factors[0]["prevalence"]) == pytest.approx(0.25)


def test_verdicts_and_tagged_items_are_listed(tmp_path):
    results = invent(tmp_path, study_of(), values=lambda *run: {"mig": 0.6})
    rows = written(csv_files.verdicts(results), tmp_path)
    verdicts = {row["measure"]: row["verdict"] for row in rows if row["model"] == "puresvd"}
    assert (verdicts["mig"], verdicts["completeness"]) == ("above", "within")
    assert written(csv_files.datasets(results), tmp_path)[0]["tagged_items"] == "20"
