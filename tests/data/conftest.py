import pytest

from tests.data.raw_formats import serving, write_mirror


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """A folder of invented files in the official raw formats, and the world they describe."""
    folder = tmp_path_factory.mktemp("published")
    return folder, write_mirror(folder)


@pytest.fixture
def mirror(published, monkeypatch):
    """A server of the invented files, to which the real files' checksums do not apply."""
    monkeypatch.setattr("recprism.datasets.sources._CHECKSUMS", {})
    with serving(published[0]) as server:
        yield server
