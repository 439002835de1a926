"""The class, as its staff read it."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from ardoise.accounts.password_setting import passwords_are_on
from ardoise.accounts.people import Account, Member, members_of
from ardoise.base.errors import NotFound
from ardoise.policy import access
from ardoise.policy.access import CourseContext
from ardoise.runtime.site import Site
from ardoise.teaching.classlist.account_permissions import (
    AccountPermissions,
    permissions_by_account,
)
from ardoise.teaching.classlist.roster.titles import match_key

PAGE_SIZE = 200
NO_GROUP = ","
"""Asks for those in no group. No group has this name, since commas separate names."""


@dataclass(frozen=True)
class ListedPerson:
    member: Member
    permissions: AccountPermissions


@dataclass(frozen=True)
class ClassList:
    context: CourseContext
    everyone: tuple[ListedPerson, ...]
    """All whom the viewer may see, withdrawn or not: staff, then students, by family name."""
    takes_passwords: bool

    @property
    def groups(self) -> list[str]:
        names = {name for each in self.everyone for name in each.member.groups}
        return sorted(names, key=lambda name: (match_key(name), name))

    def matching(
        self, text: str = "", group: str = "", *, withdrawn: bool = False
    ) -> list[ListedPerson]:
        """Each word is looked for in names, logins, numbers and addresses, whatever its accents."""
        words = [match_key(word) for word in text.split()]
        return [
            each
            for each in self.everyone
            if each.member.is_withdrawn == withdrawn
            and (not group or group in (each.member.groups or (NO_GROUP,)))
            and all(word in _searched(each.member) for word in words)
        ]

    def person(self, account_id: int) -> ListedPerson:
        for each in self.everyone:
            if each.member.account.id == account_id:
                return each
        raise NotFound


def open_class_list(
    site: Site, viewer: Account, course_id: str, *, to_change: bool = False
) -> ClassList:
    with site.database.reading() as session:
        return read_class_list(site, session, viewer, course_id, to_change=to_change)


def read_class_list(
    site: Site, session: Session, viewer: Account, course_id: str, *, to_change: bool
) -> ClassList:
    """An assistant gets their own groups, and may change nothing."""
    context = access.enter_course(site, session, viewer, course_id)
    (access.require_teacher if to_change else access.require_staff)(context.member)
    members = members_of(session, context.course.id, with_withdrawn=True)
    held = permissions_by_account(session, context.member.account, site.clock(), context.course.id)
    seen = sorted(
        (each for each in members if access.sees_work_of(context.member, each)), key=_order
    )
    everyone = tuple(ListedPerson(each, held[each.account.id]) for each in seen)
    return ClassList(context, everyone, passwords_are_on(session))


def _order(member: Member) -> tuple[bool, str, str]:
    name = member.account.name
    return not member.is_staff, match_key(member.family_name or name), match_key(name)


def _searched(member: Member) -> str:
    texts = (member.account.name, member.account.login, member.number, member.email)
    return " ".join(map(match_key, texts))
