import json

import pytest

from ardoise.authoring.answers import grade_given
from ardoise_graders.base.results import Status
from ardoise_graders.code.notebooks import notebook_code

from tests.builders.notebooks import notebook

RIGHT = "def total(xs):\n    return sum(xs)"


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        ("%matplotlib inline\n!pip install \\\n  x\nx = 1\nx?\nfiles = !ls", "x = 1"),
        ("pip install x\nx = 1", "x = 1"),
        ("%%time\nx = 1", "x = 1"),
        ("%time x = 1\ny = %time f()", "x = 1\ny = f()"),
        ("%%bash\necho it's", None),
        ("if x:\n    !echo it's\n%ls", "if x:\n    pass"),
        ("  x = 1\r\n  y = 2", "x = 1\ny = 2"),
    ],
)
def test_magics_are_dropped(cell, code):
    assert notebook_code(notebook("a = 0", cell)) == "a = 0\n" + (f"\n{code}\n" if code else "")


@pytest.mark.parametrize(
    "cell",
    [
        "x = (7\n% 2\n!= 0)",
        "x = 7 \\\n% 2",
        "x = '''\n% it's \\''' \n!b\n'''",
        "x = '(' # why (?\ny = a != b",
        "x %= 2\nx != 3",
    ],
)
def test_python_that_looks_like_a_magic_is_kept(cell):
    assert notebook_code(notebook(f"{cell}\n%ls")) == f"{cell}\n"


def test_a_notebook_is_graded_as_a_file_and_as_text(total, sandbox, tmp_path):
    path = tmp_path / "TP.IPYNB"
    path.write_text(notebook(RIGHT, "display(total([1]))", output="x" * 2_000_000), "utf-8-sig")
    assert grade_given(total.question, path, sandbox).score == 1
    assert total.grade(notebook("%ls", RIGHT)).score == 1


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (notebook(RIGHT)[:-9], "damaged"),
        ("[" * 100_000, "damaged"),
        (json.dumps({"cells": [{"cell_type": "code", "source": [1]}]}), "damaged"),
        (notebook("%ls"), "no code"),
        (notebook("x <- 1", language="R"), "in R, not Python"),
        (notebook("x = 1\n" * 20_000), "longer than 100000"),
        (" " * 20_000_001, "larger than 20 MB"),
    ],
    ids=["cut", "deep", "source", "empty", "language", "long", "huge"],
)
def test_a_bad_notebook_is_unreadable_and_says_why(total, sandbox, tmp_path, content, words):
    (path := tmp_path / "tp.ipynb").write_text(content)
    result = grade_given(total.question, path, sandbox)
    assert result.status is Status.INVALID
    assert words in result.message.to("en").text
