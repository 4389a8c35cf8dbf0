"""The docs say what the product does."""

import re
import runpy

import pytest

from recprism.bundle import BUNDLE

PAGES = [BUNDLE / "README.md", *sorted((BUNDLE / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (BUNDLE / page).read_text(), flags=re.DOTALL)


def test_the_config_reference_is_current():
    generator = runpy.run_path(str(BUNDLE / "docs/config_reference.py"))
    assert generator["page"]() == generator["PAGE"].read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), flags=re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
