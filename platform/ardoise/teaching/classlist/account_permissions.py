"""Which accounts a teacher may rename, or give an activation code.

Whoever reads a code can log in as its owner, and any teacher can enrol any login. So being in the
class is not enough: the account must open nothing that is closed to the teacher.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import exists, or_, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, taught_by
from ardoise.storage.models import AccountRow, ActivationCodeRow, EnrolmentRow
from ardoise.storage.models.logins import IdentityRow
from ardoise.storage.models.people import PersonalCodeRow


class LoginMethod(StrEnum):
    PASSWORD = "password"
    OUTSIDE = "outside"
    """Through an LMS or the campus's sign-on."""
    CODE = "code"
    NONE = "none"


class AccountControl(StrEnum):
    TEACHER = "teacher"
    """Every course of the account is one that they teach."""
    SELF = "self"
    SHARED = "shared"
    """It is in someone else's course too."""
    LENT = "lent"
    """As `SHARED`, but each of those courses lets this teacher give one code."""
    OUTSIDE = "outside"
    SERVER = "server"
    """It may start courses, which is a right that no teacher gave."""
    UNPROVEN = "unproven"
    """Its enrolment here waits for a personal code, which opens nothing else."""


@dataclass(frozen=True)
class AccountPermissions:
    holder: AccountControl
    way_in: LoginMethod

    @property
    def may_rename(self) -> bool:
        return self.holder in (AccountControl.TEACHER, AccountControl.SELF)

    @property
    def may_give_code(self) -> bool:
        return self.holder in (AccountControl.TEACHER, AccountControl.LENT, AccountControl.UNPROVEN)

    @property
    def is_shared(self) -> bool:
        return self.holder in (AccountControl.SHARED, AccountControl.LENT)


def permissions_by_account(
    session: Session, teacher: Account, now: datetime, course_id: str | None = None
) -> Mapping[int, AccountPermissions]:
    """By account: those of one class, or else all of the server's."""
    elsewhere = exists().where(
        EnrolmentRow.account_id == AccountRow.id,
        EnrolmentRow.course_id.not_in(taught_by(teacher)),
        ~EnrolmentRow.awaits_code,
    )
    until = EnrolmentRow.code_allowed_until
    query = select(
        AccountRow.id,
        AccountRow.may_publish,
        AccountRow.password_hash.is_not(None).label("has_password"),
        exists().where(IdentityRow.account_id == AccountRow.id).label("has_identity"),
        exists()
        .where(ActivationCodeRow.account_id == AccountRow.id, ActivationCodeRow.expires_at > now)
        .label("has_code"),
        elsewhere.label("is_elsewhere"),
        elsewhere.where(or_(until.is_(None), until <= now)).label("is_withheld"),
    )
    if course_id is not None:
        enrolled = select(EnrolmentRow.account_id).filter_by(course_id=course_id)
        query = query.where(AccountRow.id.in_(enrolled))
    found = {}
    for row in session.execute(query):
        holders = {
            AccountControl.SELF: row.id == teacher.id,
            AccountControl.OUTSIDE: row.has_identity,
            AccountControl.SERVER: row.may_publish,
            AccountControl.SHARED: row.is_withheld,
            AccountControl.LENT: row.is_elsewhere,
        }
        ways = {
            LoginMethod.PASSWORD: row.has_password,
            LoginMethod.OUTSIDE: row.has_identity,
            LoginMethod.CODE: row.has_code,
        }
        found[row.id] = AccountPermissions(
            next(filter(holders.get, holders), AccountControl.TEACHER),
            next(filter(ways.get, ways), LoginMethod.NONE),
        )
    return found | (_unproven(session, course_id, now) if course_id else {})


def _unproven(session: Session, course_id: str, now: datetime) -> dict[int, AccountPermissions]:
    has_code = exists().where(
        PersonalCodeRow.enrolment_id == EnrolmentRow.id, PersonalCodeRow.expires_at > now
    )
    query = select(EnrolmentRow.account_id, has_code).where(
        EnrolmentRow.course_id == course_id, EnrolmentRow.awaits_code
    )
    return {
        account_id: AccountPermissions(
            AccountControl.UNPROVEN, LoginMethod.CODE if is_given else LoginMethod.NONE
        )
        for account_id, is_given in session.execute(query)
    }
