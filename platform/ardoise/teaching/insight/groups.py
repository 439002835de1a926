"""Wrong answers grouped by behaviour. They are counted in students, and in the database."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import ColumnElement, SQLColumnExpression, Subquery, case, exists, func, select
from sqlalchemy.orm import Session, aliased

from ardoise.accounts.people import Member
from ardoise.runtime.course import ItemRef
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise.storage.models.insight import BehaviourRow
from ardoise.teaching.insight.scope import Scope
from ardoise_graders.base.behaviours import Cause, cause_of


@dataclass(frozen=True)
class Group:
    place: ItemRef
    behaviour: str
    students: int
    """Who have made this mistake, however often."""
    still: int
    """Those of them who made it in their latest graded answer."""
    sample_id: int
    """The latest submission that shows it."""

    @property
    def cause(self) -> Cause:
        return cause_of(self.behaviour)


@dataclass(frozen=True)
class GroupStudent:
    """One of a group's students."""

    student: Member
    submission_id: int
    is_still: bool


def groups_in(
    session: Session, scope: Scope, assignment_id: str = "", item_id: str = "", *, fewest: int = 1
) -> list[Group]:
    """Largest first."""
    made = _made(scope.work(assignment_id, item_id))
    key = (made.c.assignment_id, made.c.item_id, made.c.behaviour)
    query = (
        select(*key, func.count(), func.sum(made.c.still), func.max(made.c.submission_id))
        .group_by(*key)
        .having(func.count() >= fewest)
    )
    course_id = scope.context.course.id
    groups = [
        Group(ItemRef(course_id, assignment, item), behaviour, students, still, sample_id)
        for assignment, item, behaviour, students, still, sample_id in session.execute(query)
    ]
    return sorted(groups, key=lambda group: (-group.students, -group.still, -group.sample_id))


def makers_of(
    session: Session, scope: Scope, place: ItemRef, behaviours: Collection[str]
) -> Mapping[str, list[GroupStudent]]:
    """By behaviour, with those who still make the mistake first."""
    work = scope.work(place.assignment_id, place.item_id)
    made = _made(work & BehaviourRow.behaviour.in_(behaviours))
    query = select(made.c.behaviour, made.c.account_id, made.c.submission_id, made.c.still)
    makers = defaultdict(list)
    for behaviour, account_id, submission_id, is_still in session.execute(query):
        makers[behaviour].append(
            GroupStudent(scope.authors[account_id], submission_id, bool(is_still))
        )
    for listed in makers.values():
        listed.sort(key=lambda maker: (not maker.is_still, maker.student.account.login))
    return makers


def answered_by_place(
    session: Session, scope: Scope, assignment_id: str = "", item_id: str = ""
) -> dict[ItemRef, int]:
    """How many students have a graded answer."""
    key = (WorkRow.assignment_id, WorkRow.item_id)
    query = (
        select(*key, func.count())
        .where(scope.work(assignment_id, item_id), _is_graded_after(WorkRow.id, 0))
        .group_by(*key)
    )
    course_id = scope.context.course.id
    return {ItemRef(course_id, *place): count for *place, count in session.execute(query)}


def _made(condition: ColumnElement[bool]) -> Subquery:
    """One row for each student, item and behaviour, with the last submission to show it."""
    row, later = BehaviourRow, aliased(BehaviourRow)
    is_made_again = exists().where(
        later.work_id == row.work_id,
        later.behaviour == row.behaviour,
        later.submission_id > row.submission_id,
    )
    still = case((_is_graded_after(row.work_id, row.submission_id), 0), else_=1)
    return (
        select(WorkRow.account_id, WorkRow.assignment_id, WorkRow.item_id)
        .add_columns(row.behaviour, row.submission_id, still.label("still"))
        .join_from(WorkRow, row)
        .where(condition, ~is_made_again)
        # A fence: merged into a grouping query, `still` would read the tables in random order.
        .offset(0)
        .subquery()
    )


def _is_graded_after(
    work_id: SQLColumnExpression[int], submission_id: SQLColumnExpression[int] | int
) -> ColumnElement[bool]:
    return exists().where(
        SubmissionRow.work_id == work_id,
        SubmissionRow.id > submission_id,
        ResultRow.submission_id == SubmissionRow.id,
        ResultRow.score.is_not(None),
    )
