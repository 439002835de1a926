"""import-linter holds the layers. This holds that nothing escapes it."""

import pkgutil
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = [ROOT / "platform/ardoise", ROOT / "graders/ardoise_graders"]


def layers():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    contracts = settings["tool"]["importlinter"]["contracts"]
    [contract] = [each for each in contracts if each["type"] == "layers"]
    assert "ignore_imports" not in contract
    return {name.strip() for line in contract["layers"] for name in line.split("|")}


@pytest.mark.parametrize("package", PACKAGES, ids=lambda path: path.name)
def test_a_package_has_at_most_16_entries_and_each_is_a_layer(package):
    entries = {f"{package.name}.{each.name}" for each in pkgutil.iter_modules([package])}
    assert 0 < len(entries) <= 16
    assert entries - layers() == set()
