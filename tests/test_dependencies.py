"""`make test-wheel` tries the lowest versions. This holds that each import has one."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
# Ours; pinned exactly by pydantic; and what loads the plugin that imports it.
NEED_NO_DECLARATION = {"ardoise", "ardoise_graders", "pydantic_core", "pytest"}


def imported_packages():
    for folder in ("platform/ardoise", "graders", "migrations"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield node.module.partition(".")[0]


@pytest.mark.slow
def test_whatever_is_imported_is_declared_with_a_lowest_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [lines for name, lines in project["optional-dependencies"].items() if name != "dev"]
    declared = [Requirement(line) for lines in (project["dependencies"], *extras) for line in lines]
    assert [each.name for each in declared if not each.specifier] == []

    names, providers = {canonicalize_name(each.name) for each in declared}, packages_distributions()
    undeclared = {
        package
        for package in set(imported_packages()) - sys.stdlib_module_names - NEED_NO_DECLARATION
        if names.isdisjoint(map(canonicalize_name, providers.get(package, ())))
    }
    assert undeclared == set()
