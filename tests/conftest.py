import gc
from pathlib import Path

import pytest
from hypothesis import settings

from ardoise_graders.sandbox.pool import Sandbox

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

BUILDERS = """
    banks browser courses databases exams files git interop items lms
    pages quick signon site teaching teams world
"""
pytest.register_assert_rewrite("tests.builders")
pytest_plugins = [f"tests.builders.{name}" for name in BUILDERS.split()]

ROOT = Path(__file__).parent.parent
FOLDER_MARKERS = {
    "browser": pytest.mark.browser,
    "interop": pytest.mark.browser,
    "platform/coursework/exams": pytest.mark.site("exam"),
    "platform/coursework/files": pytest.mark.site("files"),
    "platform/demo": pytest.mark.slow,
    "platform/lms": pytest.mark.site("lms"),
    "platform/runtime/crashes": pytest.mark.slow,
    "platform/runtime/postgres_jobs": pytest.mark.postgres,
    "platform/teaching/gradebook": pytest.mark.site("gradebook"),
    "platform/teaching/marking": pytest.mark.site("written"),
}


def pytest_collection_finish():
    # Otherwise each full collection of garbage walks every module and test again.
    gc.freeze()


def pytest_itemcollected(item):
    path = item.nodeid.removeprefix("tests/")
    for folder, marker in FOLDER_MARKERS.items():
        if path.startswith(f"{folder}/") and not item.get_closest_marker(marker.name):
            item.add_marker(marker)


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
