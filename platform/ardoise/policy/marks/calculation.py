"""From a student's record to their marks: pure, exact, and the same for every page and export."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter, itemgetter

from ardoise.policy.marks.dropping import drop_lowest, keep_best
from ardoise.policy.marks.inputs import WHOLE, Cancellation, Fact, Override, StudentRecord
from ardoise.policy.marks.values import ON_TIME, AssignmentMark, ItemMark, Marks, MarkStatus
from ardoise.policy.rules import day_counter, late_factor, left_after
from ardoise.runtime.course import Course, Item
from ardoise.storage.models.marks import Decision
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Assignment, Counts, Rules

_PRACTICE = Rules()
_POINTS = attrgetter("item.points")
_NOTHING = Decimal(0)
_SET_ASIDE = {Decision.EXCUSE: MarkStatus.EXCUSED, Decision.EXEMPT: MarkStatus.EXEMPT}


def course_marks(
    course: Course, record: StudentRecord, is_shown: Callable[[Assignment], bool] = lambda _: True
) -> Marks:
    marks = tuple(
        assignment_mark(course, each, record, is_withheld=not is_shown(each))
        for each in course.outline.assignments
    )
    return sum_of_assignments(course, marks)


def sum_of_assignments(course: Course, marks: tuple[AssignmentMark, ...]) -> Marks:
    """The total is the sum of points, or their share of the course's scale."""
    marks = drop_lowest(marks, course.outline.drop)
    shown = [each for each in marks if not each.is_withheld and each.assignment.counts_in_total]
    standing = _overall([each.standing for each in shown if _is_weighed(each)])
    shown = [each for each in shown if not each.is_dropped]
    scale = course.outline.scale
    if scale is None:
        earned = _sum([each.exact.as_integer_ratio() for each in shown if each.exact is not None])
        return Marks(marks, standing, earned, sum([each.out_of for each in shown], _NOTHING))
    weights, weighed = [], []
    for each in shown:
        if each.out_of:
            weights.append(weight := _weight(each).as_integer_ratio())
            if each.exact is not None:
                (a, b), (c, d) = each.exact.as_integer_ratio(), each.out_of.as_integer_ratio()
                weighed.append((weight[0] * a * d, weight[1] * b * c))
    whole = _sum(weights)
    total = _sum(weighed) / whole * _fraction(scale) if whole else None
    return Marks(marks, standing, total, scale)


def assignment_mark(
    course: Course, assignment: Assignment, record: StudentRecord, *, is_withheld: bool = False
) -> AssignmentMark:
    """A withheld mark shows only that something was sent."""
    rules, is_absent = marking_rules(record, assignment), record.is_absent_from(assignment)
    items = tuple(
        item_mark(
            item,
            record.facts.get((assignment.id, item.id), ()),
            rules,
            override=record.overrides.get((assignment.id, item.id)),
            cancellation=record.cancelled.get((assignment.id, item.id)),
            is_withheld=is_withheld,
            is_absent=is_absent,
        )
        for item in course.items_of(assignment, record.items_in(assignment))
    )
    mark = sum_of_items(assignment, items, is_withheld)
    if is_withheld:
        # What counts is not known yet, only how much.
        mark = replace(mark, items=items)
    override = None if is_withheld else record.overrides.get((assignment.id, WHOLE))
    return _overridden(mark, override) if override else mark


def marking_rules(record: StudentRecord, assignment: Assignment) -> Rules:
    """With the student's own due date, if lateness costs anything. Staff only practise."""
    if record.member.is_staff:
        return _PRACTICE
    if not assignment.rules.penalty_per_day:
        return assignment.rules
    return record.terms.rules_for(record.member, assignment)


def item_mark(
    item: Item,
    facts: Sequence[Fact],
    rules: Rules = _PRACTICE,
    *,
    override: Override | None = None,
    cancellation: Cancellation | None = None,
    is_withheld: bool = False,
    is_absent: bool = False,
) -> ItemMark:
    """Unreadable answers and grading errors do not count as zero."""
    sent = [fact for fact in facts if fact.status is not Status.INVALID]
    if is_withheld:
        return ItemMark(item, _count(sent), MarkStatus.PENDING if sent else MarkStatus.NOT_SENT)
    mark = _earned(item, sent, rules)
    if cancellation is Cancellation.LEFT_OUT:
        standing, exact = MarkStatus.CANCELLED, None
    elif override:
        standing, exact = _decided(override, item.points)
    elif cancellation and is_absent:
        standing, exact = MarkStatus.NOT_SENT, None
    elif cancellation:
        standing, exact = MarkStatus.MARKED, _fraction(item.points)
    else:
        return mark
    mark = replace(mark, override=override, cancellation=cancellation)
    return replace(mark, standing=standing, exact=exact, is_pending=False, to_review=None)


def _count(facts: Sequence[Fact]) -> int:
    return sum([fact.stands_for for fact in facts])


def _earned(item: Item, sent: Sequence[Fact], rules: Rules) -> ItemMark:
    graded = [(fact.score, fact) for fact in sent if fact.score is not None]
    if not graded:
        standing = MarkStatus.PENDING if sent else MarkStatus.NOT_SENT
        return ItemMark(item, _count(sent), standing, is_pending=bool(sent))
    # An answer that we failed to grade is superseded by the next one.
    is_pending = sent[-1].score is None
    if rules.counts is Counts.LAST:
        graded = graded[-1:]
    else:
        is_pending = is_pending or any(fact.status in (None, Status.PENDING) for fact in sent)
        # A draft that is collected again is one answer, rewritten, and not a second attempt.
        rewritten = [each for each in graded if each[1].is_collected][:-1]
        graded = [each for each in graded if each not in rewritten]
    best, counted = max(graded, key=itemgetter(0))
    for _, fact in graded:
        if fact.rubric_share:
            mark = ItemMark(item, _count(sent), MarkStatus.MARKED, _exact(best), None, is_pending)
            return _with_rubric(mark, [one for _, one in graded], rules)
    exact, factor = _points(best, item.points), ON_TIME
    if rules.penalty_per_day and rules.due and counted.received_at > rules.due:
        days_late = day_counter(rules)
        kept = [
            (*_penalised(each, days_late(one.received_at), rules.penalty_per_day), one)
            for each, one in graded
        ]
        share, factor, counted = max(kept, key=itemgetter(0))
        exact = share * _fraction(item.points)
    score = _exact(best)
    return ItemMark(
        item, _count(sent), MarkStatus.MARKED, score, exact, is_pending, counted, factor
    )


def _with_rubric(mark: ItemMark, graded: Sequence[Fact], rules: Rules) -> ItemMark:
    """The mark is what is earned so far. Staff review one answer, and not every attempt."""

    def worth(fact: Fact, if_unmarked: int) -> Fraction:
        return overall_score(fact, if_unmarked) * late_factor(rules, fact.received_at)

    # Among equals, the latest: code is tidied once it passes.
    promising = max(reversed(graded), key=lambda fact: worth(replace(fact, rubric_score=None), 1))
    counted = max(
        reversed(graded), key=lambda fact: (worth(fact, 0), fact.rubric_score is not None)
    )
    earned = worth(counted, 0)
    could_add = (each for each in (promising, counted) if worth(each, 1) > earned)
    to_review = next(could_add, None)
    return replace(
        mark,
        exact=earned * _fraction(mark.item.points),
        is_pending=mark.is_pending or to_review is not None,
        counted=counted,
        late_factor=late_factor(rules, counted.received_at),
        to_review=to_review,
    )


def overall_score(fact: Fact, if_unmarked: float = 0) -> Fraction:
    """Of the tests and the rubric together, before any penalty."""
    share = _exact(fact.rubric_share or 0)
    given = if_unmarked if fact.rubric_score is None else fact.rubric_score
    return _exact(fact.score or 0) * (1 - share) + _exact(given) * share


def sum_of_items(
    assignment: Assignment, items: tuple[ItemMark, ...], is_withheld: bool = False
) -> AssignmentMark:
    """Before any override of the whole. In one loop, as it runs for each cell of a gradebook."""
    items = keep_best(items, assignment.best)
    earned, standings, out_of = [], [], _NOTHING
    is_pending = is_late = is_overridden = False
    for each in items:
        if each.sent or each.item.points:
            standings.append(each.standing)
        if each.is_pending:
            is_pending = True
        if each.override and each.has_override_in_force:
            is_overridden = True
        if not each.is_dropped:
            out_of += each.out_of
            if each.exact is not None:
                earned.append(each.exact.as_integer_ratio())
            if each.late_factor is not ON_TIME and each.is_late:
                is_late = True
    exact = _sum(earned) if earned else None
    if assignment.points is not None and out_of:
        if exact is not None:
            exact *= _fraction(assignment.points) / _fraction(out_of)
        out_of = assignment.points
    flags = (is_withheld, is_pending, is_late, is_overridden)
    return AssignmentMark(assignment, items, _overall(standings), exact, out_of, *flags)


def _sum(ratios: Sequence[tuple[int, int]]) -> Fraction:
    """Of numerators and denominators. Adding fractions would reduce each partial sum."""
    top, bottom = 0, 1
    for numerator, denominator in ratios:
        if bottom % denominator:
            top, bottom = top * denominator, bottom * denominator
        top += numerator * (bottom // denominator)
    return _reduced(top, bottom)


_reduced = lru_cache(4096)(Fraction)


def _overridden(mark: AssignmentMark, override: Override) -> AssignmentMark:
    if override.decision is Decision.SET and mark.standing.is_left_out:
        return replace(mark, override=override)
    standing, exact = _decided(override, mark.out_of)
    out_of = Decimal(0) if standing.is_left_out else mark.out_of
    is_set = exact is not None
    return AssignmentMark(
        mark.assignment,
        mark.items,
        standing,
        exact,
        out_of,
        is_overridden=is_set,
        override=override,
    )


def _decided(override: Override, worth: Decimal) -> tuple[MarkStatus, Fraction | None]:
    if override.share is None:
        return _SET_ASIDE[override.decision], None
    return MarkStatus.MARKED, override.share * Fraction(worth)


def _overall(parts: Sequence[MarkStatus]) -> MarkStatus:
    """A whole is left out only if all of its parts are."""
    for standing in _PRECEDENCE:
        if standing in parts:
            return standing
    return MarkStatus.NOT_SENT


_PRECEDENCE = (
    MarkStatus.MARKED,
    MarkStatus.PENDING,
    MarkStatus.NOT_SENT,
    MarkStatus.EXCUSED,
    MarkStatus.EXEMPT,
    MarkStatus.CANCELLED,
)


def _is_weighed(mark: AssignmentMark) -> bool:
    """Whether it is worth points, for a student who is excused from nothing."""
    return any(map(_POINTS, mark.items))


def _weight(mark: AssignmentMark) -> Decimal:
    return mark.out_of if mark.assignment.weight is None else mark.assignment.weight


@lru_cache(1024)
def _exact(score: float) -> Fraction:
    # A score of 0.333… stands for a third: three of them make a whole point.
    return Fraction(score).limit_denominator(1_000_000)


@lru_cache(4096)
def _penalised(score: float, days_late: int, penalty_per_day: Decimal) -> tuple[Fraction, Fraction]:
    """What is left of the score, and the factor that leaves it."""
    factor = left_after(days_late, penalty_per_day)
    return _exact(score) * factor, factor


@lru_cache(256)
def _fraction(points: Decimal) -> Fraction:
    return Fraction(points)


@lru_cache(4096)
def _points(score: float, worth: Decimal) -> Fraction:
    return _exact(score) * _fraction(worth)


def set_aside(record: StudentRecord, assignment_id: str, item_id: str = WHOLE) -> MarkStatus | None:
    """Why the student is no longer asked for it: cancelled, excused or exempt. None if they are.

    It depends on no answer, so it is told even while an exam's marks are withheld.
    """
    if (assignment_id, item_id) in record.cancelled:
        return MarkStatus.CANCELLED
    for column in ((assignment_id, WHOLE), (assignment_id, item_id)):
        if (override := record.overrides.get(column)) and override.decision in _SET_ASIDE:
            return _SET_ASIDE[override.decision]
    return None
