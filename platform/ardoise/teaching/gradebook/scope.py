"""Which students a member of staff sees, as conditions on a query."""

from sqlalchemy import ColumnElement, Select, select, true
from sqlalchemy.orm import InstrumentedAttribute, Session

from ardoise.accounts.people import Account, Member, find_member
from ardoise.base.errors import NotFound
from ardoise.policy import access
from ardoise.policy.access import CourseContext
from ardoise.runtime.site import Site
from ardoise.storage.models import GroupMemberRow, Role
from ardoise.storage.models.marks import CachedStudentRow

EnrolmentId = InstrumentedAttribute[int]


def enter_as_staff(site: Site, session: Session, viewer: Account, course_id: str) -> CourseContext:
    context = access.enter_course(site, session, viewer, course_id)
    access.require_staff(context.member)
    return context


def seen_student(session: Session, context: CourseContext, account_id: int) -> Member:
    """Withdrawn or not. A student sees themselves alone."""
    student = find_member(session, context.course.id, account_id, with_withdrawn=True)
    if student is None or student.is_staff or not access.sees_work_of(context.member, student):
        raise NotFound
    return student


def is_seen_by(staff: Member, enrolment_id: EnrolmentId) -> ColumnElement[bool]:
    """What `access.sees_work_of` says, for a page that must not load the class."""
    if staff.role is Role.TEACHER:
        return true()
    if staff.groups:
        return is_in(staff.groups, enrolment_id)
    return ~_memberships(enrolment_id).exists()


def is_in(groups: tuple[str, ...], enrolment_id: EnrolmentId) -> ColumnElement[bool]:
    return _memberships(enrolment_id).where(GroupMemberRow.group_name.in_(groups)).exists()


def groups_seen(session: Session, context: CourseContext) -> list[str]:
    if context.member.role is not Role.TEACHER:
        return list(context.member.groups)
    students = select(CachedStudentRow.enrolment_id).filter_by(course_id=context.course.id)
    names = select(GroupMemberRow.group_name).where(GroupMemberRow.enrolment_id.in_(students))
    return sorted(session.scalars(names.distinct()))


def _memberships(enrolment_id: EnrolmentId) -> Select[int]:
    return select(GroupMemberRow.enrolment_id).where(GroupMemberRow.enrolment_id == enrolment_id)
