"""What a list would change in a class. It adds and corrects, and never withdraws anyone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ardoise.accounts.people import Account, Member
from ardoise.accounts.roster.listing import Person, is_same_name, refuse
from ardoise.models import Role


@dataclass(frozen=True)
class Step:
    person: Person
    """As they will be, with nothing left unsaid."""
    account: Account | None
    member: Member | None

    @property
    def changes(self) -> list[tuple[str, str, str]]:
        """Of what is already known: each field, its old value and its new one."""
        return [(field, old, new) for field, old, new in self._fields() if old != new]

    @property
    def overwrites(self) -> list[str]:
        """The changes that lose something. Filling a blank is not one."""
        return [
            f"{self.person.login}: {field} {old!r} becomes {new!r}"
            for field, old, new in self.changes
            if old
        ]

    def _fields(self) -> Iterator[tuple[str, str, str]]:
        person = self.person
        if self.account and self.account.name != person.name:
            yield "name", _known_name(self.account), person.name
        if self.member:
            yield "role", str(self.member.role), str(person.role)
            yield "number", self.member.number, person.number
            yield "group", ", ".join(self.member.groups), ", ".join(person.groups)


def plan(
    people: Sequence[Person], members: Sequence[Member], accounts: Mapping[str, Account]
) -> list[Step]:
    """`accounts` are the server's, by login. Raises `BadRoster` if two people would be confused.

    Someone is known by their login, or else by their name and number: the registrar's list and
    the LMS's do not give the same logins.
    """
    by_login = {member.account.login: member for member in members}
    by_number = {_number_key(member.number): member for member in members if member.number}
    steps = []
    for person in people:
        member = by_login.get(person.login)
        holder = by_number.get(_number_key(person.number)) if person.number else None
        if member is None and holder and _may_be(person, holder.account):
            member = holder
        account = member.account if member else accounts.get(person.login)
        steps.append(Step(_completed(person, account, member), account, member))
    refuse(list(_clashes(steps, members)))
    return steps


def _completed(person: Person, account: Account | None, member: Member | None) -> Person:
    if account:
        is_named_alike = _known_name(account) and _may_be(person, account)
        name = account.name if is_named_alike else person.name
        person = replace(person, login=account.login, name=name)
    if member:
        is_renumbered = person.number and _number_key(person.number) != _number_key(member.number)
        person = replace(
            person,
            number=person.number if is_renumbered else max(member.number, person.number, key=len),
            groups=person.groups or member.groups,
            role=person.role or member.role,
        )
    return replace(person, name=person.name or person.login, role=person.role or Role.STUDENT)


def _clashes(steps: Sequence[Step], members: Sequence[Member]) -> Iterator[str]:
    listed = {step.person.login for step in steps}
    holders = {
        _number_key(member.number): member.account.login
        for member in members
        if member.account.login not in listed
    }
    lines: dict[str, int] = {}
    for person in (step.person for step in steps):
        if lines.setdefault(person.login, person.line) != person.line:
            yield f"Line {person.line}: {person.login} is also on line {lines[person.login]}."
        holder = holders.setdefault(_number_key(person.number), person.login)
        if person.number and holder != person.login:
            yield f"Line {person.line}: the student number {person.number} is also {holder}'s."


def _known_name(account: Account) -> str:
    return "" if account.name == account.login else account.name


def _may_be(person: Person, account: Account) -> bool:
    name = _known_name(account)
    return not (name and person.name) or is_same_name(name, person.name)


def _number_key(number: str) -> str:
    # A list that went through a spreadsheet may have lost its zeros.
    return number.lstrip("0").casefold() or number[:1]
