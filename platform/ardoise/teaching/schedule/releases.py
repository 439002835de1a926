"""Showing an exam's marks to its students, and hiding them again. Teachers only."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member
from ardoise.base.wording import Declined, ngettext
from ardoise.policy import access
from ardoise.policy.rules import Phase, phase
from ardoise.policy.staff_scope import StaffScope, enter_staff_scope, names_of
from ardoise.runtime.background_tasks import Task
from ardoise.runtime.site import Site
from ardoise.storage.models.deadlines import ReleaseRow
from ardoise_graders.items.course import Assignment


@dataclass(frozen=True)
class Release:
    granted_by: str
    granted_at: datetime
    revoked_by: str
    revoked_at: datetime | None


def release_marks(
    site: Site, viewer: Account, course_id: str, exam_id: str, *, has_consent: bool = False
) -> None:
    """It ends the exam. That takes consent while anyone could still answer."""
    with site.database.writing() as session:
        room = enter_staff_scope(site, session, viewer, course_id)
        access.require_teacher(room.context.member)
        exam = room.context.exam(exam_id)
        if room.terms.is_released(exam):
            return
        if (count := len(not_done(room, exam))) and not has_consent:
            raise Declined(
                ngettext(
                    "The exam is not over for {count} student. Tick the box to go on.",
                    "The exam is not over for {count} students. Tick the box to go on.",
                    count,
                )
            )
        row = ReleaseRow(course_id=course_id, assignment_id=exam_id, granted_by=viewer.id)
        row.granted_at = room.context.now
        session.add(row)
    site.tasks.wake(Task.COLLECT_EXAMS)
    site.tasks.wake(Task.SEND_MARKS)


def withhold_marks(site: Site, viewer: Account, course_id: str, exam_id: str) -> None:
    """The exam stays closed: its students have seen their verdicts."""
    with site.database.writing() as session:
        room = enter_staff_scope(site, session, viewer, course_id)
        access.require_teacher(room.context.member)
        for row in _rows(session, room, room.context.exam(exam_id)):
            if row.revoked_at is None:
                row.revoked_by, row.revoked_at = viewer.id, room.context.now


def not_done(room: StaffScope, exam: Assignment) -> list[Member]:
    """Those who are sitting it, or may yet."""
    return [
        student
        for student in room.students
        if phase(room.terms.rules_for(student, exam), room.context.now) is not Phase.CLOSED
    ]


def releases_of(session: Session, room: StaffScope, exam: Assignment) -> list[Release]:
    """Newest first."""
    rows = _rows(session, room, exam)
    names = names_of(session, (each for row in rows for each in (row.granted_by, row.revoked_by)))
    return [
        Release(
            granted_by=names[row.granted_by],
            granted_at=row.granted_at,
            revoked_by=names[row.revoked_by] if row.revoked_by else "",
            revoked_at=row.revoked_at,
        )
        for row in rows
    ]


def _rows(session: Session, room: StaffScope, exam: Assignment) -> list[ReleaseRow]:
    query = select(ReleaseRow).filter_by(course_id=room.context.course.id, assignment_id=exam.id)
    return list(session.scalars(query.order_by(ReleaseRow.id.desc())))
