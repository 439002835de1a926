"""A list's preview, then its import. Between the two, only the teacher's browser holds it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy.orm import Session

from ardoise.access import Seat
from ardoise.accounts.password_switch import passwords_are_on
from ardoise.accounts.people import Account, members_of
from ardoise.accounts.roster.importing import apply_steps, logins_to_prove, plan_import
from ardoise.accounts.roster.listing import Person, list_people, name_key
from ardoise.accounts.roster.plan import Step
from ardoise.accounts.roster.tables import BadRoster, Line, NeedsEncoding, read_tables
from ardoise.catalog.courses import teachers_seat
from ardoise.classlist.custody import custodies
from ardoise.classlist.mapping import Choice, Reading, read_as
from ardoise.schedule.moving import keeping_deadlines
from ardoise.site import Site
from ardoise.wording import Wording, say

MAX_LIST_BYTES = 5_000_000
MAX_PEOPLE = 10_000


@dataclass(frozen=True)
class GivenList:
    name: str
    content: bytes
    encoding: str | None = None
    choice: Choice = field(default_factory=Choice)


@dataclass(frozen=True)
class Proposal:
    step: Step
    listed: Person
    namesake: str | None
    """The login of someone already in the class who may be this new person."""
    needs_code: bool


@dataclass(frozen=True)
class Preview:
    seat: Seat
    reading: Reading | None = None
    problems: tuple[Wording, ...] = ()
    needs_encoding: bool = False
    proposals: tuple[Proposal, ...] = ()
    skipped: tuple[Line, ...] = ()
    is_imported: bool = False

    @property
    def added(self) -> int:
        return sum(each.step.member is None for each in self.proposals)

    @property
    def updated(self) -> int:
        return sum(_updates(each.step) for each in self.proposals)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self.proposals).encode()).hexdigest()


def import_list(
    site: Site, viewer: Account, course_id: str, given: GivenList, confirmed: str | None = None
) -> Preview:
    """It stores nothing, unless `confirmed` is the fingerprint of the preview that it returns."""
    with site.database.reading() as session:
        preview = Preview(teachers_seat(site, session, viewer, course_id))
    try:
        preview = replace(preview, reading=(reading := _read(given)))
        listing = list_people(reading.layout())
        if len(listing.people) > MAX_PEOPLE:
            raise BadRoster(say("A list takes at most {limit} people here.", limit=MAX_PEOPLE))
        with (site.database.writing if confirmed else site.database.reading)() as session:
            seat = teachers_seat(site, session, viewer, course_id)
            steps = teachers_plan(site, session, seat, listing.people)
            proposals = _proposals(session, seat, steps, listing.people)
            preview = replace(preview, proposals=proposals, skipped=listing.skipped)
            if confirmed == preview.fingerprint:
                with keeping_deadlines(session, seat.course, seat.now):
                    apply_steps(session, seat.course.id, steps)
                return replace(preview, is_imported=True)
    except BadRoster as bad:
        return replace(preview, problems=bad.reasons, needs_encoding=isinstance(bad, NeedsEncoding))
    return preview


def teachers_plan(site: Site, session: Session, seat: Seat, people: Sequence[Person]) -> list[Step]:
    held = custodies(session, seat.member.account, site.clock())
    renamable = {account_id for account_id, custody in held.items() if custody.may_rename}
    return plan_import(session, seat.course.id, people, renamable)


def _read(given: GivenList) -> Reading:
    if len(given.content) > MAX_LIST_BYTES:
        raise BadRoster(say("A class list takes at most {size} MB.", size=MAX_LIST_BYTES // 10**6))
    return read_as(read_tables(given.content, given.name, given.encoding), given.choice)


def _proposals(
    session: Session, seat: Seat, steps: Sequence[Step], people: Sequence[Person]
) -> tuple[Proposal, ...]:
    """What needs a look comes first."""
    logins = {step.person.login for step in steps}
    accounts = (member.account for member in members_of(session, seat.course.id))
    unlisted = {name_key(each.name): each.login for each in accounts if each.login not in logins}
    to_prove = (
        logins_to_prove(session, seat.course.id, steps) if passwords_are_on(session) else set()
    )
    proposals = (
        Proposal(
            step,
            person,
            None if step.member else unlisted.get(name_key(step.person.name)),
            step.person.login in to_prove,
        )
        for step, person in zip(steps, people, strict=True)
    )
    return tuple(sorted(proposals, key=_urgency))


def _urgency(proposal: Proposal) -> int:
    step = proposal.step
    if step.member is None:
        return 0 if step.account or proposal.namesake else 1
    return 0 if _updates(step) or step.member.is_withdrawn else 2


def _updates(step: Step) -> bool:
    return bool(step.member and (step.changes or step.vouches))
