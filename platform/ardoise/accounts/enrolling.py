"""One account or enrolment at a time."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import (
    Account,
    find_account,
    login_problem,
    normal_login,
    normal_text,
)
from ardoise.errors import CannotProceed
from ardoise.models import AccountRow, EnrolmentRow, Role


def ensure_account(session: Session, login: str, name: str | None) -> tuple[Account, bool]:
    """The account, renamed if a name is given, and whether it is new."""
    login = normal_login(login)
    if problem := login_problem(login):
        raise CannotProceed(problem)
    known = find_account(session, login)
    row = known or AccountRow(login=login, name=login)
    row.name = normal_text(name or "") or row.name
    session.add(row)
    session.flush()
    return Account.of(row), known is None


def enrol_teacher(session: Session, course_id: str, account: Account) -> None:
    query = select(EnrolmentRow).filter_by(course_id=course_id, account_id=account.id)
    known = session.scalars(query).unique().one_or_none()
    row = known or EnrolmentRow(course_id=course_id, account_id=account.id, number="")
    row.role = Role.TEACHER
    session.add(row)
