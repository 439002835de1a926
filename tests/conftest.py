from pathlib import Path

import pytest
from hypothesis import settings

from ardoise_graders.sandbox.pool import Sandbox

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def bundled_course():
    return ROOT / "exercises" / "reduction-de-dimension"


@pytest.fixture(scope="session")
def outside_files():
    """Third-party samples, which are kept beside the checkout and never in it."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the folder of outside files is absent")
    return folder
