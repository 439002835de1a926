import subprocess
import sys

import pytest

NUMBER = "---\ntype: number\nanswer: 15\n---\nHow much?\n"
STAFF_TESTS = """
def test_by_id(grade):
    assert grade("kept", "15").score == grade("kept", "15")["score"] == 1

def test_unknown(grade):
    grade("kep", "15")
"""


def pytest_output(folder, files, *arguments):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    command = [sys.executable, "-m", "pytest", "-v", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.slow
def test_each_item_is_a_test_and_staff_can_grade(tmp_path):
    files = {
        "listed/course.yaml": "assignments: [{id: tp, items: [absent]}]",
        "listed/typo.md": NUMBER.replace("number", "numbr"),
        "bare/README.md": "# Notes",
        "bare/tp/renamed.md": NUMBER.replace("15", "15\nid: kept") + "<blink>",
        "bare/tests/test_keys.py": STAFF_TESTS,
    }
    output = pytest_output(tmp_path, files, "listed", "bare")
    assert "3 failed, 2 passed" in output
    assert "bare/tp/renamed.md::check PASSED" in output
    assert 'listed/course.yaml:1: No item has the id "absent"' in output
    assert 'listed/typo.md:2: "numbr" is not a type' in output
    assert "bare/tp/renamed.md:7: warning: <blink>" in output
    assert 'No item has the id "kep". Did you mean "kept"?' in output


def test_another_project_neither_collects_nor_imports_anything(tmp_path):
    files = {
        "blog/post.md": "---\ntype: lesson\n---\nText",
        "course.yaml": "name: Cookery",
        "test_it.py": "import sys\ndef test_it():\n    assert 'ardoise_graders' not in sys.modules",
    }
    output = pytest_output(tmp_path, files)
    assert "collected 1 item" in output
    assert "1 passed" in output
