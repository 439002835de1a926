from pathlib import Path

import pytest

from ardoise.authoring.scaffold import CODE_FORMS
from ardoise_graders.kinds.registry import KINDS


@pytest.mark.slow
def test_every_example_passes_check_with_no_warning(run):
    assert run("new", "course", "algebra").exit_code == 0
    for kind in (*KINDS, *CODE_FORMS):
        assert run("new", kind, f"algebra/{kind}.md").exit_code == 0
    for kind in ("number", "vector", "matrix", "formula", "choice", "parts", "code"):
        assert run("new", kind, f"algebra/drills/drill-{kind}", "--random").exit_code == 0
    assert run("check", "algebra").stdout == "Checked 29 items: all is well.\n"


@pytest.mark.parametrize("arguments", [["code"], ["number", "--random"]])
def test_an_exercise_is_two_short_files(run, arguments):
    run("new", *arguments, "v1.2")
    files = sorted(Path().iterdir())
    assert [file.name for file in files] == ["v1.2.md", "v1.2.py"]
    assert sum(len(file.read_text().splitlines()) for file in files) <= 22


@pytest.mark.parametrize(
    ("arguments", "mine"), [(["code", "a"], "a.py"), (["course"], "my-course/speed.md")]
)
def test_nothing_is_overwritten_or_half_written(run, arguments, mine):
    reply = run("new", *arguments, files={mine: "mine"})
    assert (reply.exit_code, "already exists" in reply.stderr) == (1, True)
    assert [file.read_text() for file in Path().rglob("*.*")] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["number"], "Give it a name"),
        (["number", ".a"], "cannot be an id"),
        (["card", "a", "--random"], "only: choice, code, formula, matrix, number, parts, vector"),
    ],
)
def test_a_bad_request_says_what_to_do(run, arguments, told):
    assert told in run("new", *arguments).stderr
    assert list(Path().iterdir()) == []
