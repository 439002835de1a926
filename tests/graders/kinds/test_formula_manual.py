import re
from pathlib import Path

import pytest

from ardoise.authoring.checking import check_path
from ardoise_graders.formulas.notation import FormulaNotation
from ardoise_graders.question import Unreadable

DOCS = Path(__file__).parents[3] / "docs"
AUTHOR, STUDENT = ((DOCS / who / "formulas.md").read_text("utf-8") for who in ("author", "student"))
SIZES = {"vector": (2,), "matrix": (2, 2)}


def table(page, heading):
    rows = re.search(rf"(?m)^\| {heading} .*\n.*\n((?:\|.*\n)+)", page)[1].splitlines()
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]


def spans(cell):
    return re.findall("`(.+?)`", cell)


def read(typed, shape="expression"):
    variables, size = ("x", "y", "λ", "x_1"), SIZES.get(shape, ())
    return FormulaNotation(language="fr", variables=variables, shape=shape, size=size).read(typed)


def test_each_example_file_passes_the_check(tmp_path, sandbox):
    files = re.findall(r'(?ms)^```\w+ title="(.+?)"\n(.*?)^```', AUTHOR)
    assert files
    for name, text in files:
        (tmp_path / name).write_text(text, "utf-8")
    for path in tmp_path.glob("*.md"):
        assert check_path(path, sandbox).problems == ()


def test_the_verdicts_are_as_stated(question_of, result_of):
    for row in table(AUTHOR, r"Key \| Typed"):
        key, typed, verdict = (cell.strip("`") for cell in row)
        [part] = result_of(
            question_of("formula", f"variables: [x, y]\nanswer: '{key}'"), typed
        ).parts
        assert ("right" if part.score == 1 else part.mistake or "wrong") == verdict


def test_the_forms_are_as_stated(question_of, result_of):
    for row in table(AUTHOR, r"`form` \| Right"):
        form, right, refused = (cell.strip("`") for cell in row[:3])
        question = question_of("formula", f"variables: [x]\nform: {form}\nanswer: '{refused}'")
        assert result_of(question, right).score == 1
        assert result_of(question, refused).parts[0].mistake == "form"


def test_what_students_are_shown_is_read():
    for _, examples in table(STUDENT, "Expression"):
        assert [read(typed) for typed in spans(examples)]
    for shape, examples in table(STUDENT, "Answer"):
        assert [read(typed, shape.lower()) for typed in spans(examples)]


def test_what_is_said_to_be_refused_is():
    for refused, remedies in table(STUDENT, "Refused"):
        assert [read(typed) for typed in spans(remedies)]
        with pytest.raises(Unreadable):
            read(*spans(refused))
