"""One account or enrolment at a time."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from ardoise.accounts.people import (
    Account,
    find_account,
    find_enrolment,
    login_problem,
    normal_login,
    normal_text,
)
from ardoise.base.wording import Declined
from ardoise.storage.models import AccountRow, EnrolmentRow, GroupMemberRow, Role


def ensure_account(
    session: Session, login: str, name: str | None, *, family_name: str = ""
) -> tuple[Account, bool]:
    """The account, renamed if a name is given, and whether it is new."""
    login = normal_login(login)
    if problem := login_problem(login):
        raise Declined(problem)
    known = find_account(session, login)
    row = known or AccountRow(login=login, name=login, family_name="")
    rename(row, normal_text(name or "") or row.name, normal_text(family_name))
    session.add(row)
    session.flush()
    return Account.of(row), known is None


def rename(row: AccountRow, name: str, family_name: str = "") -> None:
    """A family name is kept only while it ends the name."""
    endings = (each for each in (family_name, row.family_name) if each and name.endswith(each))
    row.name, row.family_name = name, next(endings, "")


def enrol(
    session: Session,
    course_id: str,
    account_id: int,
    role: Role,
    *,
    number: str = "",
    overrules: bool = False,
) -> EnrolmentRow:
    """Adds the account to the class. A number only fills a blank.

    Someone already there keeps their role, and stays withdrawn, unless the caller `overrules`.
    """
    row = find_enrolment(session, course_id, account_id) or EnrolmentRow(
        course_id=course_id, account=session.get_one(AccountRow, account_id), role=role
    )
    if overrules:
        row.role, row.withdrawn_at = role, None
    row.number = row.number or normal_text(number)
    session.add(row)
    session.flush()
    return row


def set_groups(row: EnrolmentRow, names: Iterable[str]) -> None:
    kept = {group.group_name: group for group in row.groups}
    row.groups = [kept.get(name) or GroupMemberRow(group_name=name) for name in sorted(set(names))]
