from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from ardoise.accounts.people import Account, Member
from ardoise.policy.marks.calculation import course_marks, item_mark
from ardoise.policy.marks.inputs import Cancellation, Fact, Override, StudentRecord
from ardoise.policy.marks.values import MarkStatus
from ardoise.policy.terms import Extension, Terms
from ardoise.runtime.course import Course, Item
from ardoise.storage.models import Role
from ardoise.storage.models.marks import Decision
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Assignment, Counts, Mode, Outline, Rules

DUE = datetime(2027, 3, 12, 18, tzinfo=UTC)
ADA = Member(Account(1, "ada", "Sample Ada"), Role.STUDENT, "", ("A",))
EXCUSED, EXEMPT = Override(Decision.EXCUSE), Override(Decision.EXEMPT)
LATE = Rules(due=DUE, closes=DUE + timedelta(days=9), penalty_per_day=Decimal("0.25"))


def item(name="q", points="1"):
    return Item(name, "", "number", "", Decimal(points), takes_answers=True)


def fact(outcome, hours_late=0):
    status, score = (Status.GRADED, outcome) if isinstance(outcome, float) else (outcome, None)
    return Fact(status, score, 1, DUE + timedelta(hours=hours_late))


def course(scale=None, **assignments):
    """Each assignment has two items, `x` worth 1 and `y` worth 3."""
    listed = [
        Assignment(id=name, title="", items=("x", "y"), **{"rules": Rules(), **more})
        for name, more in assignments.items()
    ]
    settings = {"id": "c", "title": "", "language": "en", "timezone": "UTC", "scale": scale}
    outline = Outline(**settings, assignments=listed, has_course_file=True)
    return Course(outline, {"x": item("x"), "y": item("y", "3")})


def record(overrides=None, **scores):
    """`record(a_x=0.5)` has that score for item `x` of assignment `a`."""
    facts = {tuple(name.split("_")): [fact(score)] for name, score in scores.items()}
    return StudentRecord(ADA, facts, overrides or {})


def set_to(points, out_of):
    return Override(Decision.SET, Decimal(points), Decimal(out_of))


@pytest.mark.parametrize(
    ("outcomes", "best", "last"),
    [
        ([], (None, False), (None, False)),
        ([0.0], (0, False), (0, False)),
        ([0.5, 1.0, 0.0], (1, False), (0, False)),
        ([Status.INVALID], (None, False), (None, False)),
        ([1.0, Status.INVALID], (1, False), (1, False)),
        ([Status.ERROR], (None, True), (None, True)),
        ([Status.ERROR, 1.0], (1, False), (1, False)),
        ([0.5, Status.ERROR], (0.5, True), (0.5, True)),
        ([Status.PENDING], (None, True), (None, True)),
        ([None, 0.5], (0.5, True), (0.5, False)),
    ],
)
def test_the_best_or_the_last_readable_answer_counts(outcomes, best, last):
    for counts, expected in ((Counts.BEST, best), (Counts.LAST, last)):
        mark = item_mark(item(), list(map(fact, outcomes)), Rules(counts=counts))
        assert (mark.points, mark.is_pending) == expected


@pytest.mark.parametrize(
    ("answers", "points", "is_late"),
    [
        ([(1.0, 0)], 4, False),
        ([(1.0, 0.01)], 4, False),
        ([(1.0, 0.02)], 3, True),
        ([(1.0, 24.02)], 2, True),
        ([(1.0, 200)], 0, True),
        ([(0.5, 0), (1.0, 1)], 3, True),
        ([(0.5, 0), (1.0, 49)], 2, False),
        ([(0.75, 0), (1.0, 1)], 3, False),
    ],
)
def test_the_best_answer_is_the_best_after_its_penalty(answers, points, is_late):
    mark = item_mark(item(points="4"), [fact(*each) for each in answers], LATE)
    assert (mark.points, mark.is_late) == (points, is_late)


@pytest.mark.parametrize(
    ("account", "group", "total"), [(1, None, 3), (None, "A", 3), (2, None, 1.5)]
)
def test_lateness_runs_from_the_students_own_due_date(account, group, total):
    later = DUE + timedelta(days=2)
    terms = Terms({"a": [Extension(account, group, later, later)]})
    late = StudentRecord(ADA, {("a", "y"): [fact(1.0, 30)]}, terms=terms)
    assert course_marks(course(a={"rules": LATE}), late).total == total


@pytest.mark.parametrize(
    ("score", "points", "shown"),
    [(0.125, "1", "0.13"), (1.0, "1.005", "1.01"), (1 / 3, "0.075", "0.03"), (1.0, "100", "100")],
)
def test_halves_round_up_exactly(score, points, shown):
    assert str(item_mark(item(points=points), [fact(score)]).points) == shown


@pytest.mark.parametrize(("scale", "total"), [(None, "1"), (1200, "100")])
def test_a_total_is_rounded_once(scale, total):
    marks = course_marks(course(scale, a={}, b={}, c={}), record(a_x=1 / 3, b_x=1 / 3, c_x=1 / 3))
    assert [str(mark.points) for mark in marks.assignments] == ["0.33"] * 3
    assert str(marks.total) == total


@pytest.mark.parametrize(
    ("student", "standing", "points", "total"),
    [
        (record(b_y=1.0), MarkStatus.NOT_SENT, None, "10"),
        (record(b_y=1.0, a_x=0.0), MarkStatus.MARKED, 0, "10"),
        (record(b_y=1.0, a_x=1.0), MarkStatus.MARKED, 1, "11.67"),
        (record({("a", ""): EXCUSED}, b_y=1.0, a_x=1.0), MarkStatus.EXCUSED, None, "15"),
        (record({("a", ""): EXEMPT}, b_y=1.0), MarkStatus.EXEMPT, None, "15"),
        (record({("a", "x"): EXEMPT, ("a", "y"): EXEMPT}, b_y=1.0), MarkStatus.EXEMPT, None, "15"),
        (record({("a", "y"): EXCUSED}, b_y=1.0, a_x=1.0), MarkStatus.MARKED, 1, "16.67"),
        (record({("a", "y"): set_to(2, 3)}, b_y=1.0, a_y=1.0), MarkStatus.MARKED, 2, "13.33"),
        (record({("a", ""): set_to(1, 2), ("a", "y"): set_to(3, 3)}), MarkStatus.MARKED, 2, "3.33"),
    ],
)
def test_weights_apply_to_what_is_left_in_the_denominator(student, standing, points, total):
    marks = course_marks(course(20, a={"weight": 1}, b={"weight": 2}), student)
    first = marks.assignments[0]
    assert (first.standing, first.points, str(marks.total)) == (standing, points, total)


def test_without_a_scale_the_total_stays_a_sum_of_points():
    marks = course_marks(course(a={}, b={}), record({("a", "y"): EXCUSED}, a_x=0.5, b_y=1.0))
    assert (marks.total, marks.out_of) == (3.5, 5)


def test_items_share_the_points_of_their_assignment():
    rescaled = course(a={"points": 10, "item_points": {"x": 2}})
    assert course_marks(rescaled, record(a_x=1.0)).total == 4
    assert course_marks(rescaled, record({("a", "y"): EXCUSED}, a_x=1.0)).total == 10


def test_a_student_excused_from_everything_has_no_final_mark():
    ungraded = {"weight": 0}
    marks = course_marks(course(20, a={"weight": 1}, b=ungraded), record({("a", ""): EXCUSED}))
    assert (marks.standing, marks.total) == (MarkStatus.EXCUSED, None)


def test_a_cancelled_item_leaves_the_denominator_or_is_given_to_all():
    student, scaled = record(a_x=0.5, a_y=0.0), course(20, a={})
    for how, total in ((Cancellation.LEFT_OUT, 10), (Cancellation.FULL_MARKS, 17.5)):
        assert course_marks(scaled, replace(student, cancelled={("a", "y"): how})).total == total


def test_an_override_outlives_a_new_result_and_ends_the_wait():
    student = record({("a", "y"): set_to(1, 3)}, a_y=0.0)
    for outcome in ((Status.GRADED, 1.0), (Status.PENDING, None)):
        marks = course_marks(course(a={}), student.supposing({1: Fact(*outcome)}))
        assert (marks.total, marks.is_pending) == (1, False)


def test_what_is_withheld_owes_nothing_to_results_or_overrides():
    students = [
        record(a_x=1.0, b_x=0.0),
        record(a_x=1.0, b_x=Status.ERROR),
        record({("b", ""): EXCUSED, ("b", "x"): set_to(1, 1)}, a_x=1.0, b_x=1.0),
    ]
    scaled = course(20, a={}, b={})
    first, *others = [course_marks(scaled, each, lambda one: one.id == "a") for each in students]
    assert others == [first, first]
    assert first.total == 5


@pytest.mark.parametrize(
    ("mode", "overrides", "points"),
    [
        (Mode.EXAM, {}, None),
        (Mode.EXAM, {("a", "y"): EXCUSED}, None),
        (Mode.EXAM, {("a", "y"): set_to("2", "3")}, 3),
        (Mode.HOMEWORK, {}, 1),
    ],
    ids=["absent", "partly excused", "sat on paper", "homework"],
)
def test_who_gets_a_cancelled_questions_points_with_nothing_sent(mode, overrides, points):
    nothing = StudentRecord(ADA, {}, overrides, {("a", "x"): Cancellation.FULL_MARKS})
    marks = course_marks(course(a={"rules": Rules(mode=mode)}), nothing)
    assert marks.assignments[0].points == points
