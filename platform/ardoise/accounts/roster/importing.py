"""Applies a list to a class, all or nothing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from ardoise.accounts.activation import add_code
from ardoise.accounts.enrolling import rename, set_groups
from ardoise.accounts.people import Account, members_of
from ardoise.accounts.roster.listing import Person
from ardoise.accounts.roster.plan import Step, plan
from ardoise.catalog.lookup import published_course
from ardoise.errors import NeedsConsent
from ardoise.models import AccountRow, ActivationCodeRow, EnrolmentRow, Role
from ardoise.schedule.moving import keeping_deadlines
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
        course = published_course(site, session, course_id)
        steps = plan_import(session, course.id, people)
        overwrites = [text for step in steps for text in step.overwrites]
        if overwrites and not has_consent:
            raise NeedsConsent(overwrites)
        with keeping_deadlines(session, course, site.clock()):
            apply_steps(session, course.id, steps)
        return Imported(tuple(steps), _issue_codes(site, session, steps))


def plan_import(
    session: Session,
    course_id: str,
    people: Sequence[Person],
    renamable: Collection[int] | None = None,
) -> list[Step]:
    """If `renamable` is given, any other account keeps its name."""
    accounts = {row.login: Account.of(row) for row in session.scalars(select(AccountRow))}
    return plan(people, members_of(session, course_id, with_withdrawn=True), accounts, renamable)


def apply_steps(session: Session, course_id: str, steps: Sequence[Step]) -> None:
    enrolled = session.scalars(select(EnrolmentRow).filter_by(course_id=course_id)).unique()
    enrolments = {row.account.login: row for row in enrolled}
    accounts = {row.login: row for row in session.scalars(select(AccountRow))}
    for person in (step.person for step in steps):
        account = accounts.get(person.login) or AccountRow(login=person.login, family_name="")
        row = enrolments.get(person.login) or EnrolmentRow(course_id=course_id, account=account)
        rename(account, person.name, person.family_name)
        row.role = person.role or Role.STUDENT
        row.number, row.email, row.is_self_enrolled = person.number, person.email, False
        set_groups(row, person.groups)
        session.add(row)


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
