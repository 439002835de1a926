"""A code that opens one enrolment, and gives no control over the account."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ardoise.accounts.activation import CODE_LIFETIME, code_digest
from ardoise.accounts.code_givers import open_enrolment, shut_givers_out
from ardoise.accounts.idempotency.codes import draw_code
from ardoise.accounts.password_setting import passwords_are_on
from ardoise.accounts.people import IS_ENROLLED, Account, find_enrolment
from ardoise.base.wording import Declined, say
from ardoise.storage.models import AccountRow, EnrolmentRow, SubmissionRow, WorkRow
from ardoise.storage.models.deadlines import ExtensionRow, ExtraTimeRow
from ardoise.storage.models.marks import OverrideRow
from ardoise.storage.models.people import PersonalCodeRow


def require_code(session: Session, row: EnrolmentRow) -> None:
    """For an enrolment whose account is among the course's `doubted_accounts`."""
    if passwords_are_on(session):
        row.awaits_code = True
    else:
        # There are no slips, and the person has no use for the password.
        shut_givers_out(session, row.account.id)


def issue_personal_codes(
    session: Session, course_id: str, account_ids: Collection[int], now: datetime
) -> dict[int, str]:
    """By account, for those whose enrolment waits for one. Each replaces any earlier code."""
    query = select(EnrolmentRow.account_id, EnrolmentRow.id)
    query = query.filter_by(course_id=course_id, awaits_code=True)
    codes, wanted = {}, set(account_ids)
    for account_id, enrolment_id in session.execute(query).all():
        if account_id in wanted:
            codes[account_id] = draw_code()
            digest, expires_at = code_digest(codes[account_id]), now + CODE_LIFETIME
            session.merge(
                PersonalCodeRow(enrolment_id=enrolment_id, digest=digest, expires_at=expires_at)
            )
    return codes


def enrolment_for(session: Session, code: str, now: datetime) -> EnrolmentRow | None:
    query = select(EnrolmentRow).where(IS_ENROLLED).join(PersonalCodeRow)
    query = query.where(PersonalCodeRow.digest == code_digest(code))
    return session.scalars(query.where(PersonalCodeRow.expires_at > now)).unique().one_or_none()


def take_enrolment(session: Session, row: EnrolmentRow, account: Account) -> None:
    """Spends its code. Another account than the listed one takes its place. Raises `Declined`."""
    if account.id != row.account_id:
        _move(session, row, account)
    open_enrolment(session, row)


def _move(session: Session, row: EnrolmentRow, account: Account) -> None:
    listed = {"course_id": row.course_id, "account_id": row.account_id}
    answered = select(WorkRow).filter_by(**listed).join(SubmissionRow)
    has_work = session.scalar(select(answered.exists()))
    if has_work or find_enrolment(session, row.course_id, account.id):
        raise Declined(
            say(
                "This code is for {login}. Log in with that account, or else ask your teacher.",
                login=row.account.login,
            )
        )
    for table in (ExtensionRow, ExtraTimeRow, OverrideRow):
        session.execute(update(table).filter_by(**listed).values(account_id=account.id))
    # So that the same list, imported again, still finds them.
    row.email = row.email or (row.account.login if "@" in row.account.login else "")
    row.account = session.get_one(AccountRow, account.id)
