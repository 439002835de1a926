"""Tracks which teachers could know an account's password.

A teacher who sees an activation code can use it unnoticed. So the account opens another course only
if that teacher teaches there too. Otherwise the enrolment waits for a personal code from that
course's teacher.
"""

from collections.abc import Collection

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session, aliased

from ardoise.accounts.logins import end_logins
from ardoise.accounts.people import HAS_ACCESS
from ardoise.storage.models import AccountRow, ActivationCodeRow, EnrolmentRow, Role
from ardoise.storage.models.people import CodeGiverRow, PersonalCodeRow


def note_giver(session: Session, account_ids: Collection[int], giver_id: int | None) -> None:
    """For accounts whose new code is their only way in. None is the server's operator."""
    session.execute(delete(CodeGiverRow).where(CodeGiverRow.account_id.in_(account_ids)))
    if giver_id is not None:
        session.add_all(CodeGiverRow(account_id=each, giver_id=giver_id) for each in account_ids)


def doubted_accounts(session: Session, course_id: str, only: int | None = None) -> set[int]:
    """Those with a password or a code that came from someone who does not teach this course."""
    teachers = select(EnrolmentRow.account_id).filter_by(course_id=course_id, role=Role.TEACHER)
    account = aliased(AccountRow)
    has_code = exists().where(ActivationCodeRow.account_id == account.id)
    query = (
        select(account.id)
        .join(CodeGiverRow, CodeGiverRow.account_id == account.id)
        .where(CodeGiverRow.giver_id.not_in(teachers.where(HAS_ACCESS)))
        .where(account.password_hash.is_not(None) | has_code)
    )
    return set(session.scalars(query if only is None else query.where(account.id == only)))


def shut_givers_out(session: Session, account_id: int) -> None:
    """Revokes any password or code from a teacher, with its logins. Enrolments then open."""
    if session.scalar(select(exists().where(CodeGiverRow.account_id == account_id))):
        note_giver(session, [account_id], None)
        session.get_one(AccountRow, account_id).password_hash = None
        session.execute(delete(ActivationCodeRow).filter_by(account_id=account_id))
        end_logins(session, account_id)
    waiting = select(EnrolmentRow).filter_by(account_id=account_id, awaits_code=True)
    for row in session.scalars(waiting).unique().all():
        open_enrolment(session, row)


def shut_givers_out_of_waiting(session: Session) -> None:
    for account_id in set(
        session.scalars(select(EnrolmentRow.account_id).filter_by(awaits_code=True))
    ):
        shut_givers_out(session, account_id)


def open_enrolment(session: Session, row: EnrolmentRow) -> None:
    row.awaits_code = False
    session.execute(delete(PersonalCodeRow).filter_by(enrolment_id=row.id))
