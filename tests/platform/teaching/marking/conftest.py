import pytest

from ardoise.teaching.marking.answers import mark_answer, open_answer
from ardoise.teaching.marking.form_input import field_name

from tests.platform.teaching.regrading.conftest import (  # noqa: F401
    confirm,
    fix,
    mark,
    preview,
    regrade,
    result_of,
)
from tests.platform.web.conftest import visit  # noqa: F401

WHY = """\
---
type: written
title: Why centre?
points: 6
marked_by: staff
solution: The first axis would point at the mean.
rubric:
  - {text: 'Names the *mean*', points: 2}
  - Concludes
---
Why is a cloud centred?
"""
BOTH = """\
---
type: parts
title: Compute, then explain
points: 4
parts:
  - {id: value, type: number, answer: 5, weight: 3}
  - {id: reason, type: written, marked_by: staff, text: 'Explain.'}
---
Take a triangle.
"""


@pytest.fixture(autouse=True)
def written_items(course_folder, edit, fix):  # noqa: F811
    (course_folder / "why.md").write_text(WHY, encoding="utf-8")
    (course_folder / "both.md").write_text(BOTH, encoding="utf-8")
    (course_folder / "essay.md").write_text(WHY, encoding="utf-8")
    edit("course.yaml", "[determinant,", "[essay, determinant,")
    fix("course.yaml", "[trace, mean]", "[why, both]")


@pytest.fixture
def give(site, people):
    """Marks an answer's one written part: points for each criterion, as typed."""

    def give(sent, *points, comment="", by="teacher"):
        asked = (site, people[by], "algebra", sent.id)
        written = open_answer(*asked)
        [part] = written.parts
        typed = {field_name(part, one): p for one, p in zip(part.criteria, points, strict=True)}
        typed[field_name(part)] = comment
        mark_answer(*asked, typed, markings_seen=len(written.markings))

    return give
