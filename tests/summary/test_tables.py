import shutil
import subprocess
from itertools import chain
from statistics import fmean, stdev

import pytest

from recprism.summary.metric_names import AMA_COLUMNS
from recprism.summary.tables.formats import write_tables
from recprism.summary.tables.latex import escape
from recprism.summary.tables.topics import tables_by_topic
from tests.summary.studies import invent, read_csv, study_of

STUDY_COUNTS, AMA_COUNTS = (6040, 3706, 1000209), (6038, 3533, 575281)


def written(folder, study, **options):
    results = invent(folder, study, **options)
    write_tables(folder / "tables", list(chain(*tables_by_topic(results).values())))
    return results


def test_a_table_has_mean_deviation_best_and_missing_seeds(tmp_path):
    results = written(tmp_path, study_of(), unfinished={("films", "puresvd", 3)})
    values = [run.value("ndcg@10") for run in results.runs[3:5]]
    row = read_csv(tmp_path / "tables/effectiveness.csv")[1]
    assert (float(row["NDCG@10"]), float(row["NDCG@10 ±"])) == (fmean(values), stdev(values))
    assert row["Notes"].endswith("over 2 of 3 seeds: not finished")
    lines = (tmp_path / "tables/effectiveness.md").read_text().splitlines()
    assert f"| films | PureSVD | {fmean(values):.4f} ± {stdev(values):.4f}<sup>a</sup>" in lines[5]
    assert ["**" in line for line in lines[4:7]] == [False, False, True]


def test_amas_table_is_in_percent_with_intervals(tmp_path):
    results = written(tmp_path, study_of(seeds=[1], metrics=list(AMA_COLUMNS)))
    row = read_csv(tmp_path / "tables/top-n-films.csv")[0]
    assert float(row["Recall@5"]) == pytest.approx(100 * results.runs[0].value("recall@5"))
    assert float(row["Recall@5 ±"]) == pytest.approx(1.26)
    assert len(row.keys() - {"Notes"}) == 1 + 2 * 11


@pytest.mark.parametrize(
    ("dataset", "counts", "paper"),
    [
        ({"source": "ml-1m"}, STUDY_COUNTS, "Dervishaj"),
        ({"source": "ml-1m", "min_rating": 4, "split": "temporal"}, AMA_COUNTS, "Mai"),
        ({"interactions": __file__, "split": "given"}, AMA_COUNTS, "Mai"),
        ({"interactions": __file__, "split": "given"}, (6038, 3533, 575280), None),
        ({"source": "ml-1m", "min_rating": 4}, AMA_COUNTS, None),
        ({"source": "ml-1m", "split": "temporal"}, STUDY_COUNTS, None),
        ({"source": "ml-1m", "min_item_interactions": 5}, (6040, 3416, 999611), None),
        ({"source": "ml-1m"}, (60, 30, 600), None),
    ],
)
def test_only_a_papers_protocol_is_compared_with_it(tmp_path, dataset, counts, paper):
    study = study_of(["toppop"], {"d": dataset}, seeds=[1], metrics=["ndcg@10", "recall@10"])
    tables = tables_by_topic(invent(tmp_path, study, counts=counts))["reproduction"]
    assert [table.caption.split()[2] for table in tables] == ([paper] if paper else [])


def test_the_reproduction_gives_the_change_and_its_known_causes(tmp_path):
    written(tmp_path, study_of(datasets={"d": {"source": "ml-1m"}}), counts=STUDY_COUNTS)
    rows = read_csv(tmp_path / "tables/reproduction-d.csv")
    published, ours, change = (float(row["NDCG@10"]) for row in rows[3:6])
    assert published == 0.3889
    assert change == pytest.approx(100 * (ours / published - 1))
    assert "8-bit" in rows[2]["Notes"]
    assert "the factors differ" in rows[5]["Notes"]
    assert rows[2]["Coverage@10"] == ""


def test_facets_with_the_same_items_are_pointed_out(tmp_path):
    results = invent(tmp_path, study_of({"ama": {"facets": 2}}, seeds=[1]))
    assert "did not separate" in tables_by_topic(results)["facets"][0].caption

    second = results.runs[0].files["facets"]["facets"][1]
    second["items"][0]["title"] = "Another film"
    assert "did not separate" not in tables_by_topic(results)["facets"][0].caption


def test_text_stays_text(tmp_path):
    written(tmp_path, study_of({"ama": {"facets": 1}}, seeds=[1]))
    assert list(read_csv(tmp_path / "tables/facets-films-ama.csv")[0].values())[1] == "'=1+1"
    markdown = (tmp_path / "tables/facets-films-ama.md").read_text()
    assert r"| \<script\>alert(1)\</script\> |" in markdown
    assert r"| R\&B 100% a\_b \$\\frac\$ \#1 |" in markdown
    assert escape("β-é_%千--") == r"$\beta$-\'{e}\_\%{[}U+5343{]}-{}-"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_every_table_compiles(tmp_path):
    models = {"toppop": {}, "betavae": {}, "ama": {"facets": 3}, "my_svd": {"model": "puresvd"}}
    study = study_of(models, {"ml_1m": {"source": "ml-1m"}})
    written(tmp_path, study, counts=STUDY_COUNTS, unfinished={("ml_1m", "ama", 2)})
    document = tmp_path / "tables/all.tex"
    every_character = escape(" ".join(map(chr, [*range(0x530), *range(0x2000, 0x2200)])))
    end = r"\end{document}"
    document.write_text(document.read_text().replace(end, f"{every_character}\n{end}"), "ascii")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-draftmode", document]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1000:]
    assert "Missing character" not in (tmp_path / "all.log").read_text(errors="replace")


def test_codes_of_different_sizes_are_neither_bold_nor_sortable(tmp_path):
    results = invent(tmp_path, study_of(seeds=[1]))
    for sizes, is_ranked in (([3, 40], False), ([3, 3], True)):
        for run, size in zip(results.runs[1:], sizes, strict=True):
            run.files["model"]["code_size"] = size
        tables = tables_by_topic(results)
        for table in [*tables["representation"], *tables["nulls"]]:
            assert table.is_rankable == is_ranked
        rows = tables["representation"][0].rows
        assert any(cell.is_best for row in rows for cell in row) == is_ranked
        assert [row[-1].value for row in rows] == [None, *sizes]


def test_latex_has_labels_and_stars_and_no_row_of_dashes(tmp_path):
    def planted(dataset, model, seed):
        return {"mig": 0.9 if model == "clear" else 0.3}

    models = {"toppop": {}, "puresvd": {}, "clear": {"of": "puresvd", "lens": "ica"}}
    study = study_of(models, ["é_1"], metrics=["ndcg@10", "mig", "mig_rotated"])
    written(tmp_path, study, values=planted)

    def starred(name):
        lines = (tmp_path / f"tables/{name}.tex").read_text("ascii").splitlines()
        return {line.split(" & ")[1]: "{*}" in line for line in lines if "$\\pm$ 0" in line}

    assert starred("effectiveness") == {"Top-Popular": False, "PureSVD": True}
    assert starred("representation") == {"PureSVD": False, "PureSVD + ICA": True}
    latex = (tmp_path / "tables/representation.tex").read_text()
    assert "& Top-Popular" not in latex
    assert "Left out (the model has no user codes): " in latex
    assert r"\label{tab:lenses-UE9_1}" in (tmp_path / "tables/lenses-é_1.tex").read_text()
    [row] = read_csv(tmp_path / "tables/lenses-é_1.csv")
    assert (float(row["Without the lens"]), float(row["With the lens"])) == (0.3, 0.9)
    assert row["Notes"].startswith("With the lens: above its nulls")
