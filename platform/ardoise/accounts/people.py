"""Who someone is, on the server and in a class."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, select, true
from sqlalchemy.orm import Session

from ardoise.base.text import folded
from ardoise.base.wording import Wording, say
from ardoise.storage.models import AccountRow, EnrolmentRow, GroupMemberRow, Role
from ardoise.storage.statements import execute
from ardoise_graders.base.messages import storable

MAX_FIELD_LENGTH = 254
"""Of a login, name, student number or group."""

IS_ENROLLED = EnrolmentRow.withdrawn_at.is_(None)
"""For any query that joins enrolments: it leaves out those who were withdrawn."""
HAS_ACCESS = IS_ENROLLED & ~EnrolmentRow.awaits_code
"""It also leaves out those who are listed, but have yet to use their personal code."""

_ENROLMENT = select(EnrolmentRow).filter_by(
    course_id=bindparam("course_id"), account_id=bindparam("account_id")
)
_MEMBERS = (
    select(GroupMemberRow.group_name, AccountRow.login, AccountRow.name, AccountRow.family_name)
    .add_columns(EnrolmentRow.role, EnrolmentRow.number, EnrolmentRow.email)
    .add_columns(EnrolmentRow.withdrawn_at, EnrolmentRow.is_self_enrolled)
    .add_columns(EnrolmentRow.awaits_code, EnrolmentRow.account_id, EnrolmentRow.id)
    .join_from(EnrolmentRow, AccountRow)
    .outerjoin(GroupMemberRow)
)
_MEMBER = _MEMBERS.where(
    EnrolmentRow.course_id == bindparam("course_id"),
    EnrolmentRow.account_id == bindparam("account_id"),
)

# Control characters, direction marks and zero-width spaces. Joiners are part of some names.
_UNSEEN = re.compile("[\x01-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")


@dataclass(frozen=True)
class Account:
    id: int
    login: str
    name: str

    @classmethod
    def of(cls, row: AccountRow) -> "Account":
        return cls(row.id, row.login, row.name)


@dataclass(frozen=True)
class Member:
    account: Account
    role: Role
    number: str
    groups: tuple[str, ...]
    email: str = ""
    family_name: str = ""
    """The end of the account's name; empty if no list told the two apart."""
    is_withdrawn: bool = False
    is_self_enrolled: bool = False
    awaits_code: bool = False

    @classmethod
    def of(cls, row: EnrolmentRow) -> "Member":
        return cls(
            Account.of(row.account),
            row.role,
            row.number,
            groups=tuple(sorted(group.group_name for group in row.groups)),
            email=row.email,
            family_name=row.account.family_name,
            is_withdrawn=row.withdrawn_at is not None,
            is_self_enrolled=row.is_self_enrolled,
            awaits_code=row.awaits_code,
        )

    @property
    def given_name(self) -> str:
        """The whole name, if the family name is unknown."""
        return self.account.name.removesuffix(self.family_name).strip()

    @property
    def is_staff(self) -> bool:
        return self.role is not Role.STUDENT


def normal_text(typed: str) -> str:
    """On one line, with single spaces and no invisible characters."""
    visible = _UNSEEN.sub("", unicodedata.normalize("NFC", storable(typed)))
    return " ".join(visible.split())


def normal_login(typed: str) -> str:
    """Logins ignore case and surrounding spaces, as e-mail addresses do."""
    return normal_text(typed).lower()


def login_problem(login: str) -> Wording | None:
    if 0 < len(login) <= MAX_FIELD_LENGTH and " " not in login:
        return None
    return say(
        "'{login}' cannot be a login. Use 1 to {limit} characters, and no space.",
        login=login[:60],
        limit=MAX_FIELD_LENGTH,
    )


def number_key(number: str) -> str:
    """A student number for comparison: a spreadsheet may have dropped its leading zeros."""
    return number.lstrip("0").casefold() or number[:1]


def split_groups(typed: str) -> tuple[str, ...]:
    return tuple(sorted({group.strip() for group in typed.split(",")} - {""}))


def find_account(session: Session, login: str) -> AccountRow | None:
    return session.scalar(select(AccountRow).filter_by(login=normal_login(login)))


def taught_by(account: Account) -> Select[str]:
    """The ids of their courses, as a query."""
    own = select(EnrolmentRow.course_id).filter_by(account_id=account.id, role=Role.TEACHER)
    return own.where(HAS_ACCESS).correlate(None)


def starts_courses(session: Session, account: Account) -> bool:
    """Any teacher may, and anyone whom the administrator has allowed."""
    is_named = select(AccountRow.id).filter_by(id=account.id, may_publish=True)
    return bool(session.scalar(select(is_named.exists() | taught_by(account).exists())))


def find_enrolment(session: Session, course_id: str, account_id: int) -> EnrolmentRow | None:
    """Withdrawn or not."""
    asked = {"course_id": course_id, "account_id": account_id}
    return session.scalars(_ENROLMENT, asked).unique().one_or_none()


def find_member(
    session: Session, course_id: str, account_id: int, *, with_withdrawn: bool = False
) -> Member | None:
    rows = execute(session, _MEMBER, course_id=course_id, account_id=account_id).all()
    member = _member(rows) if rows else None
    return None if member and member.is_withdrawn and not with_withdrawn else member


def members_of(session: Session, course_id: str, *, with_withdrawn: bool = False) -> list[Member]:
    """Staff and students, by login, in one query."""
    is_listed = true() if with_withdrawn else IS_ENROLLED
    members = members_where(session, EnrolmentRow.course_id == course_id, is_listed).values()
    return sorted(members, key=lambda member: member.account.login)


def students_in(session: Session, course_id: str, *, with_withdrawn: bool = False) -> list[Member]:
    members = members_of(session, course_id, with_withdrawn=with_withdrawn)
    return [each for each in members if not each.is_staff]


def members_where(session: Session, *conditions: ColumnElement[bool]) -> dict[int, Member]:
    """By enrolment id."""
    rows = defaultdict(list)
    for row in session.execute(_MEMBERS.where(*conditions)):
        rows[row[-1]].append(row)
    return {enrolment_id: _member(own) for enrolment_id, own in rows.items()}


def _member(rows: Sequence[Sequence[Any]]) -> Member:
    """From their rows of `_MEMBERS`, one for each group."""
    _, login, name, family_name, role, number, email, left_at, is_self, awaits, key, _ = rows[0]
    return Member(
        Account(key, login, name),
        role,
        number,
        groups=tuple(sorted([row[0] for row in rows if row[0] is not None])),
        email=email,
        family_name=family_name,
        is_withdrawn=left_at is not None,
        is_self_enrolled=is_self,
        awaits_code=awaits,
    )


def name_key(member: Member) -> str:
    """The family name first, where it is known."""
    return folded(f"{member.family_name} {member.given_name}".strip())
