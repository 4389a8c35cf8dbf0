import numpy as np
import pytest

from recprism.measures.names import NAMES
from recprism.models.table import MODELS
from recprism.summary.console import closing_text
from recprism.summary.correlations import Correlations
from recprism.summary.figures.canvas import write_figures
from recprism.summary.figures.drawing import draw_figures
from recprism.summary.palette import model_colours
from recprism.summary.report.findings import findings
from tests.summary.browser import CHROMIUM, check_page, opened_report
from tests.summary.studies import NASTY, NO_FACTORS, invent, publish, study_of

pytestmark = pytest.mark.filterwarnings("ignore:Glyph .* missing")
ALL_BUT_ONE_RUN = {("a", "puresvd", 1), *(("b", model, 1) for model in ("toppop", "puresvd"))}
SHAPES = {
    "one run": ({"models": ["toppop"], "seeds": [1]}, {}, {"effectiveness"}),
    "no tags": (
        {"seeds": [1], "metrics": ["map@5", "mig"]},
        {"has_tags": False},
        {"effectiveness"},
    ),
    "no ranking": ({"seeds": [1], "metrics": ["disentanglement"]}, {}, {"nulls"}),
    "a null alone": ({"metrics": ["mig_rotated"]}, {}, set()),
    "coverage alone": ({"seeds": [1], "metrics": ["coverage@5"]}, {}, {"effectiveness"}),
    "unfinished": (
        {"models": ["toppop", "puresvd"], "datasets": ["a", "b"], "seeds": [1]}
        | {"metrics": ["ndcg@10", "disentanglement"]},
        {"unfinished": ALL_BUT_ONE_RUN},
        {"effectiveness"},
    ),
    "every model": (
        {"models": dict.fromkeys(MODELS) | {"ama": {"facets": 1}}, "seeds": [1]}
        | {"metrics": ["ndcg@10"]},
        {},
        {"effectiveness", "facet-use", "cases-films-ama-single"},
    ),
}


def answers(folder, study, **options):
    results = invent(folder, study, **options)
    found = findings(results, Correlations(results))
    return [finding.answers["films"].replace("\N{NO-BREAK SPACE}", " ") for finding in found]


@pytest.mark.parametrize(("config", "options", "figures"), SHAPES.values(), ids=SHAPES)
def test_a_study_of_any_shape_has_a_report(tmp_path, config, options, figures):
    results = invent(tmp_path, study_of(**config), **options)
    page = publish(tmp_path, results)
    files = {path.name for path in (tmp_path / "figures").glob("*.*")}
    assert files == {f"{name}.{suffix}" for name in figures for suffix in ("pdf", "png")}
    assert page.count("<img") == len(figures)
    assert ("Not finished: 3 of 4 runs" in page) == ("unfinished" in options)
    assert len(set(model_colours(results).values())) == len(results.models)


def test_the_report_lists_what_each_search_chose(tmp_path):
    study = study_of(models=["puresvd"], seeds=[1], metrics=["ndcg@10"])
    assert "<span>latent_dim 2</span>" in publish(tmp_path, invent(tmp_path, study))


def test_the_same_runs_give_the_same_figure_files(tmp_path):
    results = invent(tmp_path, study_of(seeds=[1], metrics=["ndcg@10"]))
    for name in "ab":
        write_figures(tmp_path / name, draw_figures(results))
    for file in ("effectiveness.pdf", "effectiveness.png"):
        assert (tmp_path / "a" / file).read_bytes() == (tmp_path / "b" / file).read_bytes()


def test_the_answers_find_what_was_planted(tmp_path):
    random = np.random.default_rng(1)

    def planted(dataset, model, seed):
        luck = random.normal(0, 0.01)
        return {
            "disentanglement": luck + (0.6 if model == "puresvd" else 0.3),
            "lime_global": 0.5 + luck + random.normal(0, 0.001),
            "shap_global": 0.5 - luck + random.normal(0, 0.001),
        }

    study = study_of(seeds=list(range(30)), metrics=["ndcg@10", *NAMES])
    best, null, effective, interpretable = answers(tmp_path, study, values=planted)
    assert best.startswith("MultiVAE has the highest NDCG@10")
    assert "significantly ahead of every other model (adjusted p < 0.001)" in best
    assert "beats PureSVD with 30 of 30 seeds" in best
    assert "Test users with no history are left out: up to 10" in best
    assert null.startswith("PureSVD is above both nulls (0.")
    assert "Within their nulls: MultiVAE. If they beat the rotations by less than" in null
    assert effective.startswith("A strong link with NDCG@10")
    assert "rises with LIME-global" in interpretable
    assert "falls with SHAP-global" in interpretable
    assert interpretable.count("holds with code size held constant") == 2


def test_the_answers_say_when_the_runs_are_too_few(tmp_path):
    _, null, *links, _ = answers(tmp_path, study_of(seeds=[1, 2]))
    assert null.startswith("None detected on this measure.")
    assert all(link.startswith("The runs are too few to tell") for link in links)
    results = invent(tmp_path, study_of(["puresvd"], seeds=[1]))
    results.runs[0].draws["disentanglement"]["rotated"] = [0.3]
    assert "needs two rotations" in findings(results, Correlations(results))[1].answers["films"]

    best, *rest, _ = answers(tmp_path, study_of(seeds=[1]), has_tags=False)
    assert "seeds are too few" in best
    assert rest == [f"Cannot tell: {NO_FACTORS}."] * 3


def test_a_tie_is_not_a_significant_lead(tmp_path):
    results = invent(tmp_path, study_of(metrics=["ndcg@10"]))
    for seed in results.seeds:
        source, copy = (tmp_path / f"runs/films/{m}/{seed}" for m in ("multivae", "puresvd"))
        (copy / "per_user.parquet").write_bytes((source / "per_user.parquet").read_bytes())
    (best,) = findings(results, Correlations(results))
    assert "not significantly ahead of PureSVD." in best.answers["films"]


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_report_works_in_a_browser(tmp_path):
    models = {"toppop": {}, "ama": {"facets": 3}, "ama-1": {"model": "ama", "facets": 1}}
    metrics = ["r_precision@50", "ndcg_full@50", "disentanglement", "disentanglement_excess"]
    study = study_of(models, metrics=metrics)
    publish(tmp_path, invent(tmp_path, study, unfinished={("films", "ama", 3)}))
    assert (tmp_path / "figures/facet-counts-films.pdf").exists()
    assert (tmp_path / "figures/correlations-by-dataset-excess.pdf").exists()
    with opened_report(tmp_path) as page:
        assert check_page(page, tmp_path) == 13
        assert page.locator("script").count() == 1
        assert page.locator("#table-factors-films td:first-child").all_text_contents() == NASTY
        table, orders = page.locator("#table-top-n-films"), []
        for _ in range(3):
            table.get_by_role("button", name="Full NDCG@50").click()
            orders.append(table.locator("td:first-child").all_text_contents())
        rising = ["Top-Popular", "AMA", "ama-1"]
        assert orders == [rising[::-1], rising, rising]


@pytest.mark.parametrize(("seeds", "coloured"), [([1, 2, 3], 0), ([1, 2, 3, 4, 5], 1)])
def test_too_few_runs_get_neither_star_nor_colour(tmp_path, seeds, coloured):
    def linked(dataset, model, seed):
        return dict.fromkeys(["disentanglement", "shap_global"], 0.3 + 0.001 * len(model) * seed**2)

    study = study_of(seeds=seeds, metrics=["disentanglement", "shap_global"])
    results = invent(tmp_path, study, values=linked)
    figure = next(drawn for name, drawn in draw_figures(results) if "correlations" in name)
    assert figure.axes[0].collections[0].get_array().count() == coloured
    assert figure.axes[0].texts[0].get_text() == "1.00" + "\n**" * coloured


def test_the_report_and_the_console_say_how_the_data_was_read_and_what_was_found(tmp_path):
    results = invent(tmp_path, study_of(seeds=[1], metrics=["ndcg@10", "mig"]))
    page = publish(tmp_path, results)
    for words in ["20 of 30 items have tags", "25% of the cuts", "10 of the 70 test users"]:
        assert words in page
    assert NASTY[1] not in page
    score = results.runs[1].value("mig")
    assert closing_text(results).splitlines()[-3].endswith(f"{score:.4f} within")


def test_every_figure_fits_a_page_or_a_column_and_explains_its_marks(tmp_path):
    study = study_of({"ama": {"title": "A title as long as any may be"}, "puresvd": {}}, ["a", "b"])
    figures = dict(draw_figures(invent(tmp_path, study)))
    for name, figure in figures.items():
        assert figure.get_figheight() <= 9, name
        assert figure.get_figwidth() <= (3.3 if name.startswith("column/") else 7) + 1e-9, name
    for name in ("nulls", "effectiveness", "column/nulls", "column/effectiveness"):
        assert len(figures[name].legends[0].texts) >= 3


def test_a_figure_too_tall_for_a_page_is_also_drawn_for_each_dataset(tmp_path):
    study = study_of(["puresvd", "multivae", "multidae", "betavae"], list("abcde"), seeds=[1])
    figures = dict(draw_figures(invent(tmp_path, study)))
    assert figures["column/nulls"].get_figheight() > 9
    parts = {name: figure for name, figure in figures.items() if name.startswith("by-dataset/")}
    assert {f"by-dataset/{name}/column/nulls" for name in "abcd"} <= parts.keys()
    assert all(figure.get_figheight() <= 9 for figure in parts.values())
    assert parts["by-dataset/c/column/nulls"].axes[0].get_title("left") == "c"


def test_the_answers_say_what_a_lens_changes(tmp_path):
    study = study_of({"puresvd": {}, "x": {"of": "puresvd", "lens": "ica"}}, metrics=["mig"])
    [answer] = answers(tmp_path, study, values=lambda _, m, __: {"mig": 0.8 if m == "x" else 0.3})
    assert answer.endswith("PureSVD + ICA: MIG from 0.30 (within) to 0.80 (above).")
