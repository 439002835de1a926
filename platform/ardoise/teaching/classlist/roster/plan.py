"""What a list would change in a class. It adds and corrects, and never withdraws or restores."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ardoise.accounts.people import Account, Member, number_key
from ardoise.base.wording import Wording, say
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.listing import RosterPerson, is_same_name, refuse
from ardoise.teaching.classlist.roster.tables import on_line
from ardoise.teaching.classlist.roster.titles import Field
from ardoise_graders.items.rule_keys import group_key

NO_TEACHER_LEFT = say("The course would have no teacher left. Name another one first.")


class GroupNames:
    """One spelling for each group: an assistant put in `tp a` must see the students of `TP A`."""

    def __init__(self, known: Iterable[str]) -> None:
        self._spellings = {group_key(name): name for name in known}

    def spelt(self, names: Iterable[str]) -> tuple[str, ...]:
        """A new group keeps the first spelling that it is given."""
        return tuple(sorted({self._spellings.setdefault(group_key(each), each) for each in names}))


@dataclass(frozen=True)
class RosterChange:
    person: RosterPerson
    """As they will be, with every field filled in."""
    account: Account | None
    member: Member | None

    @property
    def changes(self) -> list[tuple[Field, str, str]]:
        """Of what is already known: each field, its old value and its new one."""
        return [(field, old, new) for field, old, new in self._fields() if old != new]

    @property
    def overwrites(self) -> list[str]:
        """The changes that lose something. Filling a blank is not one."""
        login = self.person.login
        lines = [
            f"{login}: {field} {old!r} becomes {new!r}" for field, old, new in self.changes if old
        ]
        if self.vouches:
            lines.append(f"{login} joined with the code, and is taken for line {self.person.line}")
        return lines

    @property
    def vouches(self) -> bool:
        """Whether a listed place goes to someone whose name and number nobody has checked."""
        return bool(self.member and self.member.is_self_enrolled)

    def _fields(self) -> Iterator[tuple[Field, str, str]]:
        person = self.person
        if self.account and self.account.name != person.name:
            yield Field.NAME, _known_name(self.account), person.name
        if self.member:
            yield Field.ROLE, str(self.member.role), str(person.role)
            yield Field.NUMBER, self.member.number, person.number
            yield Field.EMAIL, self.member.email, person.email
            yield Field.GROUP, ", ".join(self.member.groups), ", ".join(person.groups)


def plan(
    people: Sequence[RosterPerson],
    members: Sequence[Member],
    accounts: Mapping[str, Account],
    renamable: Collection[int] | None = None,
) -> list[RosterChange]:
    """`accounts` are the server's, by login. Raises `BadRoster` if two people would be confused."""
    steps, groups = [], GroupNames(name for member in members for name in member.groups)
    for person, member in zip(people, _recognise(people, members), strict=True):
        person = replace(person, groups=groups.spelt(person.groups))
        account = member.account if member else accounts.get(person.login)
        if account and renamable is not None and account.id not in renamable:
            person = replace(person, name=account.name, family_name="")
        steps.append(RosterChange(_completed(person, account, member), account, member))
    refuse([*_clashes(steps, members), *_last_teacher(steps, members)])
    return steps


def _recognise(
    people: Sequence[RosterPerson], members: Sequence[Member]
) -> Iterator[Member | None]:
    """By login, or else by name and number, or name and address: offices differ on logins."""
    by_login = {member.account.login: member for member in members}
    listed = {person.login for person in people}
    others = [member for member in members if member.account.login not in listed]
    by_number = {number_key(member.number): member for member in others if member.number}
    by_email = {member.email or member.account.login: member for member in others}
    for person in people:
        candidates = (by_number.get(number_key(person.number)), by_email.get(person.email))
        alike = (each for each in candidates if each and _is_alike(person, each))
        yield by_login.get(person.login) or next(alike, None)


def _is_alike(person: RosterPerson, member: Member) -> bool:
    numbers = {number_key(each) for each in (person.number, member.number) if each}
    return len(numbers) < 2 and _may_be(person, member.account)


def _completed(
    person: RosterPerson, account: Account | None, member: Member | None
) -> RosterPerson:
    if account:
        is_named_alike = _known_name(account) and _may_be(person, account)
        name = account.name if is_named_alike else person.name
        person = replace(person, login=account.login, name=name)
    if member:
        is_renumbered = person.number and number_key(person.number) != number_key(member.number)
        person = replace(
            person,
            number=person.number if is_renumbered else max(member.number, person.number, key=len),
            groups=person.groups or member.groups,
            role=person.role or member.role,
            email=person.email or member.email,
        )
    return replace(person, name=person.name or person.login, role=person.role or Role.STUDENT)


def _clashes(steps: Sequence[RosterChange], members: Sequence[Member]) -> Iterator[Wording]:
    listed = {step.person.login for step in steps}
    holders = {
        number_key(member.number): member.account.login
        for member in members
        if member.account.login not in listed
    }
    lines: dict[str, int] = {}
    for person in (step.person for step in steps):
        if (first := lines.setdefault(person.login, person.line)) != person.line:
            cause = say("{login} is also on line {number}.", login=person.login, number=first)
            yield on_line(person.line, cause)
        holder = holders.setdefault(number_key(person.number), person.login)
        if person.number and holder != person.login:
            cause = say(
                "the student number {number} is also {login}'s.", number=person.number, login=holder
            )
            yield on_line(person.line, cause)


def _last_teacher(steps: Sequence[RosterChange], members: Sequence[Member]) -> Iterator[Wording]:
    before = {each.account.login: each.role for each in members if not each.is_withdrawn}
    active = (step.person for step in steps if not (step.member and step.member.is_withdrawn))
    after = before | {person.login: person.role for person in active}
    if Role.TEACHER in before.values() and Role.TEACHER not in after.values():
        yield NO_TEACHER_LEFT


def _known_name(account: Account) -> str:
    return "" if account.name == account.login else account.name


def _may_be(person: RosterPerson, account: Account) -> bool:
    name = _known_name(account)
    return not (name and person.name) or is_same_name(name, person.name)
