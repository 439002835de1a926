from decimal import Decimal

import pytest

from ardoise.accounts.people import Account, Member
from ardoise.policy.marks.calculation import course_marks
from ardoise.policy.marks.inputs import Fact, StudentRecord
from ardoise.runtime.course import Course, Item
from ardoise.storage.models import Role
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Outline


@pytest.mark.parametrize(
    ("stored", "scale", "total", "out_of"),
    [
        ({"in_total": False}, None, 1, 4),
        ({"in_total": False}, 20, 5, 20),
        ({}, None, 5, 8),
        ({}, 20, Decimal("12.5"), 20),
    ],
)
def test_practice_is_in_the_total_unless_its_publication_says_not(
    clock, stored, scale, total, out_of
):
    assignments = [
        {"id": "drill", "title": "", "items": ["x"], "rules": {}, **stored},
        {"id": "tp", "title": "", "items": ["x"], "rules": {"mode": "homework"}},
    ]
    settings = {"id": "c", "title": "", "language": "en", "timezone": "UTC", "scale": scale}
    outline = Outline(**settings, assignments=assignments, has_course_file=True)
    course = Course(outline, {"x": Item("x", "", "number", "", Decimal(4), takes_answers=True)})
    scores = {("drill", "x"): 1.0, ("tp", "x"): 0.25}
    facts = {at: [Fact(Status.GRADED, score, 1, clock())] for at, score in scores.items()}
    student = Member(Account(1, "ada", "Sample Ada"), Role.STUDENT, "", ())
    marks = course_marks(course, StudentRecord(student, facts, {}))
    assert (marks.total, marks.out_of) == (total, out_of)
    assert marks.assignment("drill").points == 4
