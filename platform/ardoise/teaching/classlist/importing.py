"""A list's preview, then its import. Between the two, only the teacher's browser holds it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy.orm import Session

from ardoise.accounts.password_setting import passwords_are_on
from ardoise.accounts.people import Account, members_of
from ardoise.base.wording import Wording, say
from ardoise.policy.access import CourseContext
from ardoise.policy.courses import teachers_context
from ardoise.runtime.site import Site
from ardoise.teaching.classlist.account_permissions import permissions_by_account
from ardoise.teaching.classlist.column_mapping import ColumnChoices, ColumnMapping, read_as
from ardoise.teaching.classlist.roster.importing import apply_steps, logins_to_prove, plan_import
from ardoise.teaching.classlist.roster.listing import RosterPerson, list_people, name_key
from ardoise.teaching.classlist.roster.plan import RosterChange
from ardoise.teaching.classlist.roster.tables import (
    BadRoster,
    NeedsEncoding,
    TableRow,
    TooManyRows,
    read_tables,
)
from ardoise.teaching.schedule.group_changes import keeping_deadlines

MAX_LIST_BYTES = 5_000_000
MAX_PEOPLE = 10_000
_TOO_MANY = say("A list takes at most {limit} people here.", limit=MAX_PEOPLE)


@dataclass(frozen=True)
class GivenList:
    name: str
    content: bytes
    encoding: str | None = None
    choice: ColumnChoices = field(default_factory=ColumnChoices)


@dataclass(frozen=True)
class Proposal:
    step: RosterChange
    listed: RosterPerson
    namesake: str | None
    """The login of someone already in the class who may be this new person."""
    needs_code: bool


@dataclass(frozen=True)
class ImportPreview:
    context: CourseContext
    reading: ColumnMapping | None = None
    problems: tuple[Wording, ...] = ()
    needs_encoding: bool = False
    proposals: tuple[Proposal, ...] = ()
    skipped: tuple[TableRow, ...] = ()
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
) -> ImportPreview:
    """It stores nothing, unless `confirmed` is the fingerprint of the preview that it returns."""
    with site.database.reading() as session:
        preview = ImportPreview(teachers_context(site, session, viewer, course_id))
    try:
        preview = replace(preview, reading=(reading := _read(given)))
        listing = list_people(reading.layout())
        if len(listing.people) > MAX_PEOPLE:
            raise BadRoster(_TOO_MANY)
        with (site.database.writing if confirmed else site.database.reading)() as session:
            context = teachers_context(site, session, viewer, course_id)
            steps = teachers_plan(site, session, context, listing.people)
            proposals = _proposals(session, context, steps, listing.people)
            preview = replace(preview, proposals=proposals, skipped=listing.skipped)
            if confirmed == preview.fingerprint:
                with keeping_deadlines(session, context.course, context.now):
                    apply_steps(session, context.course.id, steps)
                return replace(preview, is_imported=True)
    except BadRoster as bad:
        return replace(preview, problems=bad.reasons, needs_encoding=isinstance(bad, NeedsEncoding))
    return preview


def teachers_plan(
    site: Site, session: Session, context: CourseContext, people: Sequence[RosterPerson]
) -> list[RosterChange]:
    held = permissions_by_account(session, context.member.account, site.clock())
    renamable = {account_id for account_id, permissions in held.items() if permissions.may_rename}
    return plan_import(session, context.course.id, people, renamable)


def _read(given: GivenList) -> ColumnMapping:
    if len(given.content) > MAX_LIST_BYTES:
        raise BadRoster(say("A class list takes at most {size} MB.", size=MAX_LIST_BYTES // 10**6))
    try:
        return read_as(read_tables(given.content, given.name, given.encoding), given.choice)
    except TooManyRows as error:
        # The reader's own limit is the command's, which is higher.
        raise BadRoster(_TOO_MANY) from error


def _proposals(
    session: Session,
    context: CourseContext,
    steps: Sequence[RosterChange],
    people: Sequence[RosterPerson],
) -> tuple[Proposal, ...]:
    """What needs a look comes first."""
    logins = {step.person.login for step in steps}
    accounts = (member.account for member in members_of(session, context.course.id))
    unlisted = {name_key(each.name): each.login for each in accounts if each.login not in logins}
    to_prove = (
        logins_to_prove(session, context.course.id, steps) if passwords_are_on(session) else set()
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


def _updates(step: RosterChange) -> bool:
    return bool(step.member and (step.changes or step.vouches))
