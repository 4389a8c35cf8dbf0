"""The report as its reader uses it: in a browser, on a phone and on paper."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import recprism
from recprism.dimensions.coded_model import CodedModel
from recprism.dimensions.description import describe_model
from recprism.dimensions.examples import steered_examples
from recprism.summary.metric_names import AMA_COLUMNS
from recprism.summary.tables.formats import write_tables
from recprism.summary.tables.topics import tables_by_topic
from tests.summary.browser import CHROMIUM, WIDTHS, check_page, opened_report
from tests.summary.studies import NASTY, invent, publish, study_of

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not CHROMIUM, reason="needs Chromium"),
    pytest.mark.filterwarnings("ignore:Glyph .* missing"),
]
MODELS = {"toppop": {}, "puresvd": {}, "clear": {"of": "puresvd", "lens": "ica"}}
MEASURES = ["disentanglement", "disentanglement_rotated", "disentanglement_shuffled"]


@pytest.fixture(scope="module")
def models():
    """A real model and its lens, on three groups of users and items."""
    alike = np.arange(120)[:, None] % 3 == np.arange(60) % 3
    pairs = np.argwhere(np.random.default_rng(0).random(alike.shape) < np.where(alike, 0.5, 0.05))
    items = pd.DataFrame({"item": range(60), "tag": ["noir", "jazz", "folk"] * 20})
    titles = items.assign(title=[f"{NASTY[at % 4]} {at}" for at in range(60)])[["item", "title"]]
    ratings = pd.DataFrame(pairs, columns=["user", "item"])
    data = recprism.Dataset(ratings, tags=items, titles=titles, factors={"clusters": 3})
    model = recprism.fit("puresvd", data.split(seed=1), latent_dim=3)
    return {"puresvd": model, "clear": model.with_lens("ica")}


@pytest.fixture(scope="module")
def results(tmp_path_factory, models):
    """Invented scores, with the real models' dimensions."""
    folder = tmp_path_factory.mktemp("study")
    study = study_of(MODELS, ["films", "music"], seeds=[1], metrics=[*AMA_COLUMNS, *MEASURES])
    results = invent(folder, study)
    for run in results.runs_with("measures"):
        run.files["model"]["code_size"] = 3
        model = models[run.model.name]
        coded = CodedModel(model.trained, model.lens)
        run.files["dimensions"] = {
            "dimensions": describe_model(coded, model.labels, None),
            "examples": steered_examples(coded, model.labels),
        }
    results.runs[-1].files["dimensions"]["examples"] = None
    publish(folder, results)
    return results


@pytest.fixture(scope="module")
def folder(results):
    return results.datasets[0].folder.parents[1]


@pytest.fixture(scope="module")
def opened(folder):
    with opened_report(folder, unfolded=False) as page:
        yield page


@pytest.fixture
def page(opened):
    opened.set_viewport_size({"width": WIDTHS["laptop"], "height": 900})
    opened.reload()
    return opened


def unfold(page):
    page.eval_on_selector_all("details", "folds => folds.forEach(fold => fold.open = true)")


def test_the_slider_gives_the_lists_of_recommend(page, models):
    explorer, seen = page.locator("#explorer"), set()
    for title, name, at, place in [
        ("PureSVD + ICA on films", "clear", 1, 0),
        ("PureSVD on music", "puresvd", 2, 2),
    ]:
        explorer.get_by_label("Model").select_option(title)
        explorer.locator(".names button").nth(at).click()
        [user] = explorer.get_by_label("Example user").select_option(index=place)
        described = models[name].describe().iloc[at]
        assert explorer.locator("h3").text_content() == f"{described.name}: {described['name']}"
        assert explorer.locator(".low li").all_text_contents() == described.low_items
        explorer.get_by_role("slider").press("Home")
        for amount in range(-4, 5):
            wanted = models[name].recommend(user, steer={described.name: amount})
            shown = explorer.locator("ol li > :first-child").all_text_contents()
            assert shown == list(wanted.title)
            seen.add(tuple(shown))
            page.keyboard.press("ArrowRight")
    assert len(seen) > 8

    explorer.get_by_label("Model").select_option("PureSVD + ICA on music")
    assert explorer.get_by_text("has no slider").is_visible()
    assert explorer.get_by_role("slider").is_hidden()


def test_row_names_stay_in_sight_on_a_phone(page, folder):
    unfold(page)
    check_page(page, folder)
    page.set_viewport_size({"width": WIDTHS["phone"], "height": 900})
    for table, names in {"top-n-films": 1, "nulls-disentanglement": 2}.items():
        frame = page.locator(f"#table-{table} .scroll")
        frame.scroll_into_view_if_needed()
        assert frame.evaluate("frame => (frame.scrollLeft = 9999, frame.scrollLeft)") > 50
        cells = frame.locator("tbody tr").last.locator("td").all()
        for cell in [*cells[:names], cells[-1]]:
            assert cell.evaluate(
                """cell => {
                    const {left, right, top} = cell.getBoundingClientRect();
                    const on_top = x => cell.contains(document.elementFromPoint(x, top + 5));
                    return on_top(left + 2) && on_top(right - 2);
                }"""
            ), cell.text_content()
    page.wait_for_function("[...document.images].every(image => image.naturalWidth <= 660)")
    assert page.evaluate("[...document.images].every(i => i.getBoundingClientRect().right < 390)")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_a_print_on_a4_has_every_column_and_fold(page, tmp_path):
    closed = page.locator("details:not([open])").count()
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    assert page.locator("details:not([open])").count() == closed > 0
    command = ["pdftotext", "-raw", tmp_path / "report.pdf", "-"]
    printed = re.sub(r"\s", "", subprocess.check_output(command, text=True))
    rows = page.eval_on_selector_all(".table tr, .map tr", "all => all.map(r => r.textContent)")
    rows = [re.sub(r"\s", "", row) for row in rows if row.replace("±", "").isascii()]
    assert len(rows) > 40
    assert not [row for row in rows if row not in printed]
    assert printed.index("Aprobepredicts") < printed.index("ThedimensionsofPureSVD")


def test_tables_and_figures_can_be_saved(page, results, folder):
    def saved(figure, kind):
        with page.expect_download() as download:
            page.locator(figure).first.get_by_role("link", name=kind).click()
        return download.value.suggested_filename, download.value.path().read_bytes()

    write_tables(folder / "tables", tables_by_topic(results)["lenses"])
    for figure, kind, home in [
        ("#table-lenses-films", "CSV", "tables"),
        ("#table-lenses-films", "LaTeX", "tables"),
        ("#codes .image", "PDF", "figures"),
        ("#codes .image", "PNG", "figures"),
    ]:
        name, content = saved(figure, kind)
        assert content == (folder / home / name).read_bytes()
    assert ElementTree.fromstring(saved(".chart", "SVG")[1]).tag.endswith("}svg")


def test_sorted_rows_stay_with_their_dataset(page):
    table = page.locator("#table-representation")
    table.get_by_role("button", name="Disentanglement").click()
    for body, dataset in zip(table.locator("tbody").all(), ["films", "music"], strict=True):
        assert set(body.locator("td:first-child").all_text_contents()) == {dataset}
        *values, missing = body.locator("td:nth-child(3) span").all_text_contents()
        assert (values, missing) == (sorted(values, reverse=True), "–")
    assert not page.locator("#table-lenses-films button:enabled, #lenses .best").count()


def test_a_factor_map_has_numbers_and_signs(page, results):
    importance = np.array(
        results.runs_with("measures")[0].files["measures"]["matrices"]["importance"]
    )
    shown = page.locator(".grid .map").first.locator("tr").nth(1).locator("td").all_text_contents()
    assert shown == [f"{s}{100 * i:.0f}" for s, i in zip("+−+", importance[:, 0], strict=True)]
