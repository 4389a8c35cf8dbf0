import pytest

from tests.workflow.studies import METRICS, Study


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The tiny study, run once up to metrics.csv. Tests work on copies."""
    study = Study(tmp_path_factory.mktemp("finished")).with_data()
    study.run(METRICS)
    return study


@pytest.fixture
def study(finished, tmp_path):
    """The finished study, moved to a folder whose name a shell would misread."""
    return finished.copy(tmp_path / "it's $HOME & more")


@pytest.fixture
def unstarted(tmp_path):
    (tmp_path / "new").mkdir()
    return Study(tmp_path / "new").with_data()
