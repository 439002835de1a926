"""The mark of code that keeps 40 % of its 10 points for a rubric."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from ardoise.policy.marks.calculation import item_mark
from ardoise.policy.marks.inputs import Fact, Override
from ardoise.runtime.course import Item
from ardoise.storage.models.marks import Decision
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Counts, Rules

DUE = datetime(2027, 3, 12, 18, tzinfo=UTC)
ITEM = Item("q", "", "code", "", Decimal(10), takes_answers=True)


def marked(answers, counts=Counts.BEST, **options):
    """Each answer is the tests' score, the rubric's, and the days by which it is late."""
    facts = [
        Fact(Status.GRADED, tests, number, DUE + timedelta(days=late), False, 0.4, rubric)
        for number, (tests, rubric, late) in enumerate(answers, 1)
    ]
    rules = Rules(due=DUE, counts=counts, penalty_per_day=Decimal("0.25"))
    return item_mark(ITEM, facts, rules, **options)


@pytest.mark.parametrize(
    ("answers", "best", "last"),
    [
        ([(1, None, 0)], (6, 1), (6, 1)),
        ([(0, None, 0)], (0, 1), (0, 1)),
        ([(1, 0, 0)], (6, None), (6, None)),
        ([(0.5, 0.5, 0)], (5, None), (5, None)),
        ([(1, None, 0), (0.5, None, 0)], (6, 1), (3, 2)),
        ([(1, None, 0), (1, None, 0)], (6, 2), (6, 2)),
        ([(1, None, 0), (1, 0, 0)], (6, None), (6, None)),
        ([(1, 0.5, 0), (1, None, 0)], (8, 2), (6, 2)),
        ([(1, 0.5, 0), (1, 0.25, 0)], (8, None), (7, None)),
        ([(1, 0.5, 0), (0.5, None, 0)], (8, None), (3, 2)),
        ([(1, 1, 0), (1, None, 0)], (10, None), (6, 2)),
        ([(1, 1, 2)], (5, None), (5, None)),
        ([(0.5, None, 0), (1, None, 2)], (3, 1), (3, 2)),
        ([(0.25, 0, 0), (1, None, 2)], (3, 2), (3, 2)),
        ([(1, None, 4)], (0, None), (0, None)),
    ],
)
def test_one_answer_is_reviewed_and_the_mark_is_pending_until_then(answers, best, last):
    for counts, expected in ((Counts.BEST, best), (Counts.LAST, last)):
        mark = marked(answers, counts)
        assert (mark.points, mark.to_review and mark.to_review.submission_id) == expected
        assert mark.is_pending == bool(mark.to_review)


def test_the_tests_alone_make_it_solved():
    assert [marked([each]).is_solved for each in ((1, None, 0), (1, 0, 0), (0.5, 1, 0))] == [
        True,
        True,
        False,
    ]


def test_an_override_awaits_no_review_and_an_exam_tells_nothing():
    mark = marked([(1, None, 0)], override=Override(Decision.SET, Decimal(9), Decimal(10)))
    assert (mark.points, mark.is_pending, mark.to_review) == (9, False, None)
    mark = marked([(1, None, 0)], is_withheld=True)
    assert (mark.points, mark.to_review) == (None, None)
