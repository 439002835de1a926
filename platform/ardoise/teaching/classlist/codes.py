"""Activation codes to print. Only their digests are stored, so none can be looked up later."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from ardoise.accounts.activation import CODE_LIFETIME, add_code
from ardoise.accounts.calendar_feeds import end_feed
from ardoise.accounts.code_givers import note_giver
from ardoise.accounts.logins import end_logins
from ardoise.accounts.people import Account, Member
from ardoise.accounts.personal_codes import issue_personal_codes
from ardoise.accounts.tokens import end_tokens
from ardoise.base.errors import Forbidden
from ardoise.policy.access import CourseContext
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow, ActivationCodeRow, EnrolmentRow
from ardoise.teaching.classlist.account_permissions import LoginMethod
from ardoise.teaching.classlist.members import ClassList, ListedPerson, read_class_list

LOAN_LIFETIME = timedelta(days=7)


@dataclass(frozen=True)
class Slips:
    context: CourseContext
    codes: tuple[tuple[Member, str], ...]
    expires_at: datetime


def waiting(
    class_list: ClassList, group: str = "", *, with_unused: bool = False
) -> list[ListedPerson]:
    """Those who cannot log in, and have no code; or `with_unused`, one that may be lost."""
    ways = (LoginMethod.NONE, LoginMethod.CODE) if with_unused else (LoginMethod.NONE,)
    people = class_list.matching(group=group) if class_list.takes_passwords else []
    return [each for each in people if each.permissions.way_in in ways]


def print_codes(
    site: Site, viewer: Account, course_id: str, group: str = "", *, with_unused: bool = False
) -> Slips:
    """By group, so that each room's slips come together. No password is touched."""
    with site.database.writing() as session:
        class_list = read_class_list(site, session, viewer, course_id, to_change=True)
        people = waiting(class_list, group, with_unused=with_unused)
        members = [each.member for each in people if each.permissions.may_give_code]
        return _issue(
            site, session, class_list.context, sorted(members, key=lambda each: each.groups)
        )


def reset_password(site: Site, viewer: Account, course_id: str, account_id: int) -> Slips:
    """The old password, and every login and API token, stop working at once.

    Someone whose enrolment waits for a personal code gets that, and their account is left alone.
    """
    with site.database.writing() as session:
        class_list = read_class_list(site, session, viewer, course_id, to_change=True)
        person = class_list.person(account_id)
        if person.member.is_withdrawn or not (
            class_list.takes_passwords and person.permissions.may_give_code
        ):
            raise Forbidden
        if not person.member.awaits_code:
            session.get_one(AccountRow, account_id).password_hash = None
            end_logins(session, account_id)
            end_tokens(session, account_id)
            end_feed(session, account_id)
        return _issue(site, session, class_list.context, [person.member])


def lend(site: Site, viewer: Account, course_id: str, account_id: int | None = None) -> int:
    """Lets the teacher of their other course give one code to this person.

    With nobody named, to each of those who wait for a first one. Returns how many they are.
    """
    with site.database.writing() as session:
        class_list = read_class_list(site, session, viewer, course_id, to_change=True)
        people = waiting(class_list) if account_id is None else [class_list.person(account_id)]
        ids = [each.member.account.id for each in people if each.permissions.is_shared]
        session.execute(
            update(EnrolmentRow)
            .where(
                EnrolmentRow.course_id == class_list.context.course.id,
                EnrolmentRow.account_id.in_(ids),
            )
            .values(code_allowed_until=site.clock() + LOAN_LIFETIME)
        )
    return len(ids)


def _issue(
    site: Site, session: Session, context: CourseContext, members: Sequence[Member]
) -> Slips:
    now, everyone = site.clock(), [member.account.id for member in members]
    personal = issue_personal_codes(session, context.course.id, everyone, now)
    ids = [each for each in everyone if each not in personal]
    note_giver(session, ids, context.member.account.id)
    session.execute(delete(ActivationCodeRow).where(ActivationCodeRow.account_id.in_(ids)))
    session.execute(
        update(EnrolmentRow).where(EnrolmentRow.account_id.in_(ids)).values(code_allowed_until=None)
    )
    given = personal | {each: add_code(session, each, now) for each in ids}
    codes = tuple((member, given[member.account.id]) for member in members)
    return Slips(context, codes, now + CODE_LIFETIME)
