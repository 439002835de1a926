"""Keeps an enrolment in step with what an LMS says, without undoing what a teacher decided."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.accounts.code_givers import doubted_accounts, shut_givers_out
from ardoise.accounts.enrolling import enrol
from ardoise.accounts.people import HAS_ACCESS, Account, find_enrolment
from ardoise.lms.roles import role_after
from ardoise.storage.models import EnrolmentRow, Role
from ardoise.storage.models.lms import LmsLinkRow, LmsMemberRow


def admit(
    session: Session, link: LmsLinkRow, account: Account, role: Role, number: str
) -> EnrolmentRow:
    """Someone whom a teacher withdrew stays withdrawn: check `withdrawn_at`."""
    heard = session.get(LmsMemberRow, (link.id, account.id))
    enrolment = find_enrolment(session, link.course_id, account.id)
    if _gains_access(enrolment, role) and doubted_accounts(session, link.course_id, account.id):
        shut_givers_out(session, account.id)
    if enrolment:
        _restore_if_only_left(session, enrolment)
        if enrolment.withdrawn_at is None and not _is_last_teacher(session, enrolment):
            enrolment.role = role_after(enrolment.role, heard.role if heard else None, role)
    if heard is None or heard.has_left or heard.role is not role:
        link.revision += 1
        session.merge(
            LmsMemberRow(link_id=link.id, account_id=account.id, role=role, has_left=False)
        )
    holder = select(EnrolmentRow.id).filter_by(course_id=link.course_id, number=number)
    keeps_number = role is Role.STUDENT and not session.scalar(holder.limit(1))
    return enrol(session, link.course_id, account.id, role, number=number if keeps_number else "")


def _gains_access(enrolment: EnrolmentRow | None, role: Role) -> bool:
    if enrolment is None or enrolment.awaits_code:
        return True
    return role is not enrolment.role and role is not Role.STUDENT


def _restore_if_only_left(session: Session, enrolment: EnrolmentRow) -> None:
    """They may come back through another linked course, as when they change group."""
    if enrolment.withdrawn_at is None:
        return
    cause = (
        select(LmsMemberRow.link_id)
        .filter_by(account_id=enrolment.account_id, withdrawn_at=enrolment.withdrawn_at)
        .join(LmsLinkRow)
        .filter_by(course_id=enrolment.course_id)
    )
    if causes := session.scalars(cause).all():
        for link_id in causes:
            session.get_one(LmsMemberRow, (link_id, enrolment.account_id)).withdrawn_at = None
        enrolment.withdrawn_at = None


def _is_last_teacher(session: Session, enrolment: EnrolmentRow) -> bool:
    if enrolment.role is not Role.TEACHER:
        return False
    teachers = select(func.count(EnrolmentRow.id)).filter_by(
        course_id=enrolment.course_id, role=Role.TEACHER
    )
    return session.scalar(teachers.where(HAS_ACCESS)) == 1
