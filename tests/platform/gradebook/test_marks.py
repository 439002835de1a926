from decimal import Decimal

import pytest
from sqlalchemy import event

from ardoise.accounts.roster.importing import import_people
from ardoise.accounts.roster.listing import Person
from ardoise.catalog.course import Course, Item
from ardoise.gradebook.grid import staff_grid
from ardoise.gradebook.marks import Fact, course_marks, item_mark
from ardoise_graders.items.course import Assignment, Outline, Rules
from ardoise_graders.results import Status


def item(name="q", points="1"):
    return Item(name, "", "number", "", Decimal(points), takes_answers=True)


def fact(outcome):
    return Fact(Status.GRADED, outcome) if isinstance(outcome, float) else Fact(outcome, None)


@pytest.mark.parametrize(
    ("outcomes", "points", "is_pending"),
    [
        ([], None, False),
        ([0.0], 0, False),
        ([0.5, 1.0, 0.0], 1, False),
        ([Status.INVALID], None, False),
        ([Status.ERROR], None, True),
        ([Status.ERROR, 1.0], 1, False),
        ([Status.PENDING], None, True),
        ([None, 0.5], 0.5, True),
    ],
)
def test_the_best_graded_attempt_counts(outcomes, points, is_pending):
    mark = item_mark(item(), [fact(outcome) for outcome in outcomes])
    assert (mark.points, mark.is_pending) == (points, is_pending)


@pytest.mark.parametrize(
    ("score", "points", "shown"),
    [(0.125, "1", "0.13"), (1.0, "1.005", "1.01"), (1 / 3, "0.075", "0.03"), (1.0, "100", "100")],
)
def test_halves_round_up_exactly(score, points, shown):
    assert str(item_mark(item(points=points), [fact(score)]).points) == shown


def test_a_total_is_rounded_once():
    assignments = [Assignment(id=name, title="", rules=Rules(), items=(name,)) for name in "abc"]
    outline = Outline(
        id="c",
        title="",
        language="en",
        timezone="UTC",
        assignments=assignments,
        has_course_file=True,
    )
    course = Course(outline, {name: item(name) for name in "abc"})
    marks = course_marks(course, {(name, name): [fact(1 / 3)] for name in "abc"})
    assert [str(mark.points) for mark in marks.assignments] == ["0.33"] * 3
    assert marks.total == 1


def test_the_grids_queries_do_not_grow_with_the_class(site, people, send):
    statements = []
    event.listen(site.database.engine, "before_cursor_execute", lambda *a: statements.append(a[2]))

    def rows_and_queries():
        statements.clear()
        return len(staff_grid(site, people["teacher"], "algebra").rows), len(statements)

    send("ada", "homework/trace", "15")
    _, queries = rows_and_queries()
    import_people(site, "algebra", [Person(n, f"s{n}", "", groups=("A",)) for n in range(30)])
    send("bob", "homework/trace", "15")
    assert rows_and_queries() == (32, queries)
