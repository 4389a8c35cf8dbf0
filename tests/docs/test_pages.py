"""The docs say what the product does."""

import re
import runpy
import shlex
import sys

import pandas as pd
import pytest

from recprism.bundle import BUNDLE
from tests.workflow.studies import Study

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


def test_the_example_of_an_own_model_runs(tmp_path):
    [code], [config], [command] = (blocks("docs/extending.md", k) for k in ("python", "yaml", "sh"))
    assert len((code + config).splitlines()) < 40
    (tmp_path / "my_models.py").write_text(code)
    (tmp_path / "topics.yaml").write_text(config)
    Study(tmp_path).call(sys.executable, "-m", *shlex.split(command))
    metrics = pd.read_csv(tmp_path / "results/topics/metrics.csv").set_index("metric").value
    assert metrics.notna().all()
    assert metrics["informativeness"] > 0.8
    assert len(pd.read_csv(tmp_path / "results/topics/trials.csv")) == 3
