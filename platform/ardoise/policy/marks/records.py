"""Reads students' records, in six queries whatever the size of the class."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, partial
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, bindparam, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member
from ardoise.policy.marks.calculation import course_marks, item_mark, marking_rules
from ardoise.policy.marks.cancellations import cancellations
from ardoise.policy.marks.facts import read_facts
from ardoise.policy.marks.inputs import Cancellation, Column, Override, StudentRecord
from ardoise.policy.marks.summaries import read_abridged
from ardoise.policy.marks.values import AssignmentMark, Marks
from ardoise.policy.teams.facts import share_facts
from ardoise.policy.teams.membership import load_teams
from ardoise.policy.terms import Terms
from ardoise.policy.terms_loader import load_extensions
from ardoise.runtime.course import Course
from ardoise.runtime.draws.stored import load_draws
from ardoise.storage.models import Role, WorkRow
from ardoise.storage.models.deadlines import SittingRow
from ardoise.storage.models.marks import Decision, OverrideRow
from ardoise.storage.statements import Rows, Statement, execute
from ardoise_graders.items.course import Assignment, Rules

if TYPE_CHECKING:
    from ardoise.policy.access import CourseContext

MAX_LISTED_IDS = 10_000
"""A statement takes only so many parameters. Beyond this, the whole course is read."""

NOBODY = Member(Account(0, "", ""), Role.STUDENT, "", ())


def records_of(
    session: Session, course: Course, members: Iterable[Member], *, assignment_id: str | None = None
) -> dict[int, StudentRecord]:
    """By account id. With `assignment_id`, they are good for that assignment's mark alone."""
    return _records(session, course, list(members), assignment_id, None, is_abridged=False)


def records_without_facts(
    session: Session, course: Course, members: Iterable[Member]
) -> dict[int, StudentRecord]:
    """With their overrides, extensions and draws, but not their teams or sittings."""
    by_id = {member.account.id: member for member in members}
    overrides = _overrides(_rows_within(session, OverrideRow, course.id, by_id, None))
    cancelled, terms = cancellations(session, course.id), Terms(load_extensions(session, course.id))
    draws = load_draws(session, course.outline, by_id)
    return {
        key: StudentRecord(one, {}, overrides[key], cancelled, terms, draws=draws[key])
        for key, one in by_id.items()
    }


def record_of(
    session: Session, context: "CourseContext", member: Member, assignment_id: str | None = None
) -> StudentRecord:
    """Checks no right. Its facts may be abridged, so it is good under the live rules alone."""
    terms = Terms(context.terms.extensions)
    records = _records(session, context.course, [member], assignment_id, terms, is_abridged=True)
    return records[member.account.id]


def _records(
    session: Session,
    course: Course,
    members: Sequence[Member],
    assignment_id: str | None,
    terms: Terms | None,
    *,
    is_abridged: bool,
) -> dict[int, StudentRecord]:
    by_id = {member.account.id: member for member in members}
    teams = load_teams(session, course.outline, by_id, assignment_id)
    terms = replace(terms or Terms(load_extensions(session, course.id)), teams=teams)
    work = _work_within(course.id, by_id.keys() | teams.ids, assignment_id)
    # Someone who has left a team keeps only a part of its work, which no summary stands for.
    if is_abridged and not any(key[0] in by_id for key in teams.stays):
        rules_of = partial(_rules_of, course, StudentRecord(members[0], terms=terms))
        facts, long_work = read_abridged(session, work, rules_of)
    else:
        facts, long_work = read_facts(session, work), []
    share_facts(facts, teams, by_id)
    overrides = _overrides(_rows_within(session, OverrideRow, course.id, by_id, assignment_id))
    started: dict[int, set[str]] = defaultdict(set)
    for sitting in _rows_within(session, SittingRow, course.id, by_id, assignment_id):
        started[sitting.account_id].add(sitting.assignment_id)
    cancelled = cancellations(session, course.id)
    draws = load_draws(session, course.outline, by_id, assignment_id)
    return {
        key: StudentRecord(
            one, facts[key], overrides[key], cancelled, terms, started[key], draws[key], long_work
        )
        for key, one in by_id.items()
    }


def _rules_of(course: Course, record: StudentRecord, assignment_id: str) -> Rules:
    assignment = course.assignment(assignment_id)
    return marking_rules(record, assignment) if assignment else Rules()


def blank_marks(
    session: Session, course: Course, is_shown: Callable[[Assignment], bool] = lambda _: True
) -> Marks:
    """Those of a student who sent nothing. They tell what each column is out of.

    An assignment lists all its items, and is out of the most that any draw can be.
    """
    cancelled = cancellations(session, course.id)
    pooled = (each for each in course.outline.assignments if each.pools)
    draws = {each.id: _fullest_draw(course, each, cancelled) for each in pooled}
    marks = course_marks(course, StudentRecord(NOBODY, cancelled=cancelled, draws=draws), is_shown)

    def with_all_items(mark: AssignmentMark) -> AssignmentMark:
        items = (
            item_mark(item, (), cancellation=cancelled.get((mark.assignment.id, item.id)))
            for item in course.items_of(mark.assignment)
        )
        return replace(mark, items=tuple(items)) if mark.assignment.pools else mark

    return replace(marks, assignments=tuple(map(with_all_items, marks.assignments)))


def _fullest_draw(
    course: Course, assignment: Assignment, cancelled: Mapping[Column, Cancellation]
) -> list[str]:
    def lost(choice: tuple[str, ...]) -> Decimal:
        ids = [
            one for one in choice if cancelled.get((assignment.id, one)) is Cancellation.LEFT_OUT
        ]
        return sum((item.points for item in course.items_of(assignment, ids)), Decimal(0))

    choices = (one for pool in assignment.pools for one in sorted(pool.choices, key=lost))
    return [item for choice in choices for item in choice]


def overrides_in(session: Session, course_id: str) -> dict[int, dict[Column, Override]]:
    """Those in force, by account id. Checks no right."""
    return _overrides(_rows_within(session, OverrideRow, course_id, None, None))


def override_of(row: OverrideRow) -> Override:
    if row.points is None or row.out_of is None:
        return Override(row.decision)
    return Override(row.decision, Decimal(row.points), Decimal(row.out_of))


def _work_within(
    course_id: str, account_ids: Collection[int], assignment_id: str | None
) -> list[ColumnElement[bool]]:
    conditions = [WorkRow.course_id == course_id]
    if len(account_ids) <= MAX_LISTED_IDS:
        conditions.append(WorkRow.account_id.in_(list(account_ids)))
    if assignment_id is not None:
        conditions.append(WorkRow.assignment_id == assignment_id)
    return conditions


def _rows_within(
    session: Session,
    table: type[OverrideRow | SittingRow],
    course_id: str,
    account_ids: Collection[int] | None,
    assignment_id: str | None,
) -> Rows:
    """Oldest first. Most pages ask, so the statement is built once."""
    listed = None if account_ids is None or len(account_ids) > MAX_LISTED_IDS else list(account_ids)
    statement = _select_within(table, listed is not None, assignment_id is not None)
    return execute(session, statement, course=course_id, accounts=listed, assignment=assignment_id)


@cache
def _select_within(
    table: type[OverrideRow | SittingRow], by_account: bool, by_assignment: bool
) -> Statement:
    query = select(table.__table__).where(table.course_id == bindparam("course"))
    if by_account:
        query = query.where(table.account_id.in_(bindparam("accounts")))
    if by_assignment:
        query = query.where(table.assignment_id == bindparam("assignment"))
    return query.order_by(table.id)


def _overrides(rows: Rows) -> dict[int, dict[Column, Override]]:
    overrides: dict[int, dict[Column, Override]] = defaultdict(dict)
    for row in rows:
        column = (row.assignment_id, row.item_id)
        if row.decision is Decision.UNDO:
            overrides[row.account_id].pop(column, None)
        else:
            overrides[row.account_id][column] = override_of(row)
    return overrides
