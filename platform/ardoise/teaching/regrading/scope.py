"""Which submissions a regrade is about."""

from sqlalchemy import ColumnElement, Select, and_, exists, func, or_, select

from ardoise.runtime.course import Course
from ardoise.runtime.grading.results import is_latest_result, was_followed
from ardoise.storage.models import EnrolmentRow, ResultRow, Role, SubmissionRow, WorkRow
from ardoise.storage.models.regrades import PreviewRow, RegradeRow
from ardoise.storage.models.teams import TeamRow
from ardoise_graders.base.results import Status


def is_current(course: Course | None, regrade: RegradeRow) -> bool:
    """False once a publication has changed its item again, or removed it."""
    assignment = course.assignment(regrade.assignment_id) if course else None
    if course is None or assignment is None or regrade.item_id not in assignment.items:
        return False
    return course.items[regrade.item_id].version_id == regrade.version_id


def is_a_students(*of_enrolment: ColumnElement[bool]) -> ColumnElement[bool]:
    """Of work, a team's included. By default, of those who withdrew too: they may come back."""
    is_a_teams = exists().where(TeamRow.account_id == WorkRow.account_id)
    return is_a_teams | exists().where(
        EnrolmentRow.course_id == WorkRow.course_id,
        EnrolmentRow.account_id == WorkRow.account_id,
        EnrolmentRow.role == Role.STUDENT,
        *of_enrolment,
    )


def is_an_attempt() -> ColumnElement[bool]:
    """Of a submission and its latest result. One that met a fault counts until it is replaced."""
    return or_(
        ResultRow.status.is_(None),
        ResultRow.status.in_((Status.GRADED, Status.PENDING)),
        and_(ResultRow.status == Status.ERROR, ~was_followed()),
    )


def covered(regrade: RegradeRow) -> Select[int]:
    """Ids, joined to their work, latest result and preview.

    An answer sent to the regrade's own version after it started needs nothing, so a class that
    is still at work cannot keep a preview from ending.
    """
    graded_on = func.coalesce(ResultRow.version_id, SubmissionRow.version_id)
    is_its_preview = and_(
        PreviewRow.regrade_id == regrade.id, PreviewRow.submission_id == SubmissionRow.id
    )
    return (
        select(SubmissionRow.id)
        .join_from(WorkRow, SubmissionRow)
        .outerjoin(ResultRow, is_latest_result())
        .outerjoin(PreviewRow, is_its_preview)
        .where(WorkRow.course_id == regrade.course_id, is_a_students(), is_an_attempt())
        .where(WorkRow.assignment_id == regrade.assignment_id, WorkRow.item_id == regrade.item_id)
        .where(
            or_(SubmissionRow.received_at <= regrade.started_at, graded_on != regrade.version_id)
        )
    )


def left_to_grade(regrade: RegradeRow) -> Select[int]:
    return covered(regrade).where(PreviewRow.status.is_(None))
