import os
from pathlib import Path

import pytest
import torch
from hypothesis import settings

pytest_plugins = ["tests.devices"]

torch.set_num_threads(1)  # on tiny matrices, the workers' threads would only wait for each other
settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reference_folder():
    """Real datasets and published results, which may not be redistributed."""
    folder = os.environ.get("RECPRISM_REFERENCE")
    if not folder:
        pytest.skip("RECPRISM_REFERENCE is not set")
    return Path(folder).resolve()
