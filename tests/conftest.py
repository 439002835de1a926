import gc
from pathlib import Path

import pytest
from hypothesis import settings

from ardoise_graders.sandbox.pool import Sandbox

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

BUILDERS = """
    banks browser courses databases exams files git interop items lms
    pages signon site teaching teams world
"""
pytest.register_assert_rewrite("tests.builders")
pytest_plugins = [f"tests.builders.{name}" for name in BUILDERS.split()]

ROOT = Path(__file__).parent.parent
FOLDER_MARKERS = {
    "browser": pytest.mark.browser,
    "interop": pytest.mark.browser,
    "platform/coursework/exams": pytest.mark.site("exam"),
    "platform/coursework/files": pytest.mark.site("files"),
    "platform/lms": pytest.mark.site("lms"),
    "platform/runtime/postgres_jobs": pytest.mark.postgres,
    "platform/teaching/gradebook": pytest.mark.site("gradebook"),
    "platform/teaching/marking": pytest.mark.site("written"),
}
# These start servers or interpreters, run code until its limits, or go through many pages.
SLOW = """
    course/ graders/code/ test_dependencies
    platform/accounts/signon/ platform/accounts/test_guess_limits platform/authoring/ platform/cli/
    platform/coursework/exams/test_changes platform/coursework/exams/test_secrecy platform/demo/
    platform/publishing/git/test_remote platform/publishing/git/test_served
    platform/lms/ platform/publishing/test_uploading platform/runtime/crashes/
    platform/runtime/postgres_jobs/ platform/storage/ platform/teaching/classlist/test_
    platform/teaching/gradebook/test_cache platform/teaching/gradebook/test_pages
    platform/teaching/marking/ platform/teaching/regrading/ platform/web/security/
    platform/web/test_drafts platform/web/test_lessons platform/web/test_logins
"""


def pytest_collection_finish():
    # Otherwise each full collection of garbage walks every module and test again.
    gc.freeze()


def pytest_itemcollected(item):
    path = item.nodeid.removeprefix("tests/")
    for folder, marker in FOLDER_MARKERS.items():
        if path.startswith(f"{folder}/") and not item.get_closest_marker(marker.name):
            item.add_marker(marker)
    if path.startswith(tuple(SLOW.split())):
        item.add_marker(pytest.mark.slow)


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
