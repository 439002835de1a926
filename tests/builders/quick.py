"""`--quick` chooses the tests of `make quick`: all the cheap ones, and a few of every other file.

So its time grows with the number of files, and hardly with the number of tests.
"""

from collections import defaultdict

LEFT_OUT = {"slow", "browser", "postgres"}
COSTLY_FIXTURES = {"data", "nowhere", "world", "run", "exercise", "compiled_course"}
"""They open a site, run a command, or run code."""
COSTLY_FOLDER = "tests/graders/code/"
COSTLY_TESTS_A_FILE = 3


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Run only the tests of `make quick`.")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("quick"):
        return
    kept, dropped, taken = [], [], defaultdict(set)
    for item in items:
        (kept if _takes(item, taken[item.path]) else dropped).append(item)
    config.hook.pytest_deselected(items=dropped)
    items[:] = kept


def _takes(item, taken):
    """`taken` names the costly tests of its file so far. Each runs its first case only."""
    if any(marker.name in LEFT_OUT for marker in item.iter_markers()):
        return False
    fixtures = getattr(item, "fixturenames", ())  # The check of a course's file has none.
    if COSTLY_FIXTURES.isdisjoint(fixtures) and not item.nodeid.startswith(COSTLY_FOLDER):
        return True
    if item.originalname in taken or len(taken) == COSTLY_TESTS_A_FILE:
        return False
    taken.add(item.originalname)
    return True
