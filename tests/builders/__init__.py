"""The fixtures and helpers that several test files share. `tests/conftest.py` loads them."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PASSWORD = "a sample password"


def missing(program):
    """Skips the test, except in CI, which must run them all."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
