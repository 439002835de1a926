"""The examples of each page under docs/ make one course, which must pass `check`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from ardoise.authoring.checking import check_path

DOCS = Path(__file__).parents[3] / "docs"
FENCE = re.compile(r'(?ms)^(`{3,})\w+ title="(.+?)"\n(.*?)^\1$')
PAGES = [page for page in sorted(DOCS.rglob("*.md")) if FENCE.search(page.read_text("utf-8"))]


def write_examples(page, folder):
    names = []
    for _, name, text in FENCE.findall(page.read_text("utf-8")):
        assert name not in names, f"{name} is given twice"
        names.append(name)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return names


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(DOCS)))
def test_every_example_passes_check_with_no_warning(page, tmp_path, sandbox):
    names = write_examples(page, tmp_path)
    report = check_path(tmp_path, sandbox)
    assert [str(problem) for problem in report.problems] == []
    assert report.item_count == sum(name.endswith(".md") for name in names)


@pytest.mark.slow
def test_the_documented_tests_pass(tmp_path):
    write_examples(DOCS / "author/index.md", tmp_path)
    command = [sys.executable, "-m", "pytest", "-q"]
    assert "6 passed" in subprocess.check_output(command, cwd=tmp_path, text=True)
