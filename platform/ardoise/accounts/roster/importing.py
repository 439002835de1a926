"""Applies a list to a class, all or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from ardoise.accounts.activation import add_code
from ardoise.accounts.people import Account, Member
from ardoise.accounts.roster.listing import Person
from ardoise.accounts.roster.plan import Step, plan
from ardoise.catalog.lookup import published_course
from ardoise.errors import NeedsConsent
from ardoise.models import AccountRow, ActivationCodeRow, EnrolmentRow, GroupMemberRow, Role
from ardoise.site import Site


@dataclass(frozen=True)
class Imported:
    steps: tuple[Step, ...]
    codes: tuple[tuple[Account, str], ...]
    """For those listed who had no way to log in. Nobody can read them again."""


def import_people(
    site: Site, course_id: str, people: Sequence[Person], *, has_consent: bool = False
) -> Imported:
    """Raises `NeedsConsent` before it overwrites a name, role, number or group."""
    with site.database.writing() as session:
        course_id = published_course(site, session, course_id).id
        enrolled = session.scalars(select(EnrolmentRow).filter_by(course_id=course_id)).unique()
        enrolments = {row.account_id: row for row in enrolled}
        accounts = {row.login: row for row in session.scalars(select(AccountRow))}
        members = [Member.of(row) for row in enrolments.values()]
        steps = plan(people, members, {login: Account.of(row) for login, row in accounts.items()})
        overwrites = [text for step in steps for text in step.overwrites]
        if overwrites and not has_consent:
            raise NeedsConsent(overwrites)
        for step in steps:
            login = step.person.login
            account = accounts.get(login) or AccountRow(login=login)
            row = enrolments.get(account.id) or EnrolmentRow(course_id=course_id, account=account)
            _fill(row, step.person)
            session.add(row)
        return Imported(tuple(steps), _issue_codes(site, session, steps))


def _fill(row: EnrolmentRow, person: Person) -> None:
    row.account.name = person.name
    row.role = person.role or Role.STUDENT
    row.number = person.number
    kept = {group.group_name: group for group in row.groups}
    row.groups = [kept.get(name) or GroupMemberRow(group_name=name) for name in person.groups]


def _issue_codes(
    site: Site, session: Session, steps: Sequence[Step]
) -> tuple[tuple[Account, str], ...]:
    now = site.clock()
    session.execute(delete(ActivationCodeRow).where(ActivationCodeRow.expires_at <= now))
    has_code = exists().where(ActivationCodeRow.account_id == AccountRow.id)
    locked_out = select(AccountRow).where(AccountRow.password_hash.is_(None), ~has_code)
    by_login = {row.login: Account.of(row) for row in session.scalars(locked_out)}
    accounts = [by_login[step.person.login] for step in steps if step.person.login in by_login]
    return tuple((account, add_code(session, account.id, now)) for account in accounts)
