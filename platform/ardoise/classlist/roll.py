"""The class, as its staff read it."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from ardoise import access
from ardoise.access import Seat
from ardoise.accounts.password_switch import passwords_are_on
from ardoise.accounts.people import Account, Member, members_of
from ardoise.accounts.roster.titles import folded
from ardoise.classlist.custody import Custody, custodies
from ardoise.errors import NotFound
from ardoise.site import Site

PAGE_SIZE = 200
NO_GROUP = ","
"""Asks for those in no group. No group has this name, since commas separate names."""


@dataclass(frozen=True)
class Listed:
    member: Member
    custody: Custody


@dataclass(frozen=True)
class Roll:
    seat: Seat
    everyone: tuple[Listed, ...]
    """All whom the viewer may see, withdrawn or not: staff, then students, by family name."""
    takes_passwords: bool

    @property
    def groups(self) -> list[str]:
        names = {name for each in self.everyone for name in each.member.groups}
        return sorted(names, key=lambda name: (folded(name), name))

    def matching(self, text: str = "", group: str = "", *, withdrawn: bool = False) -> list[Listed]:
        """Each word is looked for in names, logins, numbers and addresses, whatever its accents."""
        words = [folded(word) for word in text.split()]
        return [
            each
            for each in self.everyone
            if each.member.is_withdrawn == withdrawn
            and (not group or group in (each.member.groups or (NO_GROUP,)))
            and all(word in _searched(each.member) for word in words)
        ]

    def person(self, account_id: int) -> Listed:
        for each in self.everyone:
            if each.member.account.id == account_id:
                return each
        raise NotFound


def open_roll(site: Site, viewer: Account, course_id: str, *, to_change: bool = False) -> Roll:
    """An assistant gets their own groups, and may change nothing."""
    with site.database.reading() as session:
        seat = access.enter_course(site, session, viewer, course_id)
        (access.require_teacher if to_change else access.require_staff)(seat.member)
        return read_roll(site, session, seat)


def read_roll(site: Site, session: Session, seat: Seat) -> Roll:
    members = members_of(session, seat.course.id, with_withdrawn=True)
    held = custodies(session, seat.member.account, site.clock(), seat.course.id)
    seen = sorted((each for each in members if access.sees_work_of(seat.member, each)), key=_order)
    everyone = tuple(Listed(each, held[each.account.id]) for each in seen)
    return Roll(seat, everyone, passwords_are_on(session))


def _order(member: Member) -> tuple[bool, str, str]:
    name = member.account.name
    return not member.is_staff, folded(member.family_name or name), folded(name)


def _searched(member: Member) -> str:
    texts = (member.account.name, member.account.login, member.number, member.email)
    return " ".join(map(folded, texts))
