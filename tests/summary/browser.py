"""A check of any study's report in headless Chromium: `python -m tests.summary.browser FOLDER`."""

import csv
import shutil
import sys
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
WIDTHS = {"laptop": 1280, "phone": 390}


@contextmanager
def opened_report(folder, unfolded=True):
    """The page. Fails on any error, and on any request for another file."""
    address, problems = (Path(folder) / "report.html").resolve().as_uri(), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(offline=True)
        page.on("pageerror", problems.append)
        page.on("console", lambda said: said.type == "error" and problems.append(said.text))
        page.on("request", lambda sent: sent.url != address and problems.append(sent.url))
        page.goto(address)
        if unfolded:
            page.eval_on_selector_all("details", "folds => folds.forEach(fold => fold.open = true)")
        yield page
        browser.close()
    assert not problems, problems


def check_page(page, folder):
    """Returns the number of table cells that were held against metrics.csv."""
    assert page.eval_on_selector_all("img", "all => all.every(image => image.naturalWidth)")
    assert page.locator("img").count() == len(list(Path(folder).glob("figures/*.png")))
    leads_somewhere = "a => a.download ? a.protocol == 'data:' : document.querySelector(a.hash)"
    assert page.eval_on_selector_all("a", f"all => all.every({leads_somewhere})")
    for width in WIDTHS.values():
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    values = defaultdict(list)
    with (Path(folder) / "metrics.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            values["{dataset}/{model}/{metric}".format(**row)] += filter(None, [row["value"]])
    cells = page.eval_on_selector_all(
        "[data-source]",
        "all => all.map(c => [c.dataset.source, c.firstChild.textContent, c.closest('figure').id])",
    )
    for source, shown, table in cells:
        if values[source]:
            scale, digits = (100, 2) if table.startswith("table-top-n") else (1, 4)
            error = float(shown.replace("−", "-")) - scale * fmean(map(float, values[source]))
            assert abs(error) <= 0.501 * 10**-digits, (source, shown)
        else:
            assert shown == "–", (source, shown)
    with (Path(folder) / "hyperparameters.csv").open(encoding="utf-8") as file:
        fitted = {row["model"] for row in csv.DictReader(file)}
    expected = {key for key, found in values.items() if found and not key.endswith(("_sd", "_p"))}
    # A lens has its model's ranking metrics, which the page does not repeat.
    expected = {key for key in expected if "@" not in key or key.split("/")[1] in fitted}
    assert expected <= {source for source, *_ in cells}
    return len(cells)


def check_report(folder):
    with opened_report(folder) as page:
        return check_page(page, folder)


if __name__ == "__main__":
    print(f"The report is sound, and {check_report(sys.argv[1])} cells agree with metrics.csv.")
