import re
from pathlib import Path

import pytest

from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_course
from ardoise_graders.question import Unreadable
from ardoise_graders.typed.notation import Notation

DOCS = Path(__file__).parents[3] / "docs"


def spans_in_table(heading, column):
    table = re.search(rf"(?m)^\| {heading} .*\n(\|.*\n)+", page("student/typed-answers.md"))[0]
    cells = [row.split("|")[column] for row in table.splitlines()]
    return [span for cell in cells for span in re.findall("`(.+?)`", cell)]


def page(name):
    return (DOCS / name).read_text("utf-8")


def test_each_example_file_compiles_and_tells_its_mistakes_apart(tmp_path, sandbox):
    files = dict(
        re.findall(r'(?ms)^```\w+ title="(.+?)"\n(.*?)^```', page("author/kinds-numeric.md"))
    )
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    versions = compile_course(tmp_path, sandbox, course_id="examples").versions
    assert set(versions) == {Path(name).stem for name in files} != set()
    for variant in (variant for version in versions.values() for variant in version.variants):
        question = variant.question
        assert grade(question, question.right_answer(), sandbox).score == 1
        for mistake in question.known_mistakes():
            assert grade(question, mistake.answer, sandbox).parts[0].mistake == mistake.name


@pytest.mark.parametrize(("heading", "shape"), [("Form", ()), ("Vector", (2,)), ("Matrix", (2, 2))])
def test_the_forms_shown_to_students_are_read(heading, shape):
    notation = Notation(language="fr", shape=shape)
    assert {len(notation.read(typed)) for typed in spans_in_table(heading, 2)} == {notation.size}


@pytest.mark.parametrize("typed", spans_in_table("Refused", 1))
def test_the_forms_said_to_be_refused_are(typed):
    with pytest.raises(Unreadable):
        Notation(language="en").read(typed)
