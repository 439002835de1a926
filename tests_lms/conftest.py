"""Tests against an LMS and sign-on servers that others wrote. `make test-lms` sets those up."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.browser.conftest import (  # noqa: F401
    audit,
    browser,
    classroom,
    new_page,
    page,
    server,
    serving,
    violations,
)
from tests.conftest import bundled_course, sandbox  # noqa: F401
