"""Applies a list to a class, all or nothing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from ardoise.accounts.activation import add_code
from ardoise.accounts.code_givers import doubted_accounts, note_giver
from ardoise.accounts.enrolling import rename, set_groups
from ardoise.accounts.people import HAS_ACCESS, Account, members_of
from ardoise.accounts.personal_codes import issue_personal_codes, require_code
from ardoise.base.errors import NeedsConsent
from ardoise.policy.courses import published_course
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow, ActivationCodeRow, EnrolmentRow, Role
from ardoise.storage.models.deadlines import SittingRow
from ardoise.storage.models.people import PersonalCodeRow
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.classlist.roster.plan import NO_TEACHER_LEFT, RosterChange, plan
from ardoise.teaching.classlist.roster.tables import BadRoster
from ardoise.teaching.schedule.group_changes import keeping_deadlines


@dataclass(frozen=True)
class Imported:
    steps: tuple[RosterChange, ...]
    codes: tuple[tuple[Account, str], ...]
    """For those listed who had no way to log in. Nobody can read them again."""


def import_people(
    site: Site, course_id: str, people: Sequence[RosterPerson], *, has_consent: bool = False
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
        return Imported(tuple(steps), _issue_codes(site, session, course.id, steps))


def plan_import(
    session: Session,
    course_id: str,
    people: Sequence[RosterPerson],
    renamable: Collection[int] | None = None,
) -> list[RosterChange]:
    """If `renamable` is given, any other account keeps its name."""
    accounts = {row.login: Account.of(row) for row in session.scalars(select(AccountRow))}
    return plan(people, members_of(session, course_id, with_withdrawn=True), accounts, renamable)


def logins_to_prove(session: Session, course_id: str, steps: Sequence[RosterChange]) -> set[str]:
    """Those whose enrolment will wait for a personal code, once the steps are applied."""
    doubted = doubted_accounts(session, course_id)
    sittings = select(SittingRow.account_id).filter_by(course_id=course_id, collected_at=None)
    writing = set(session.scalars(sittings))
    return {
        step.person.login
        for step in steps
        if step.account
        and step.account.id in doubted
        and (
            step.member is None
            or is_promotion(step.member.role, step.person.role or Role.STUDENT)
            or (step.vouches and step.account.id not in writing)
        )
    }


def is_promotion(old: Role, new: Role) -> bool:
    ranks = [Role.STUDENT, Role.ASSISTANT, Role.TEACHER]
    return ranks.index(new) > ranks.index(old)


def has_teacher(session: Session, course_id: str) -> bool:
    teachers = select(EnrolmentRow).filter_by(course_id=course_id, role=Role.TEACHER)
    return bool(session.scalar(select(teachers.where(HAS_ACCESS).exists())))


def apply_steps(session: Session, course_id: str, steps: Sequence[RosterChange]) -> None:
    """Raises `BadRoster` if the only teachers left would be waiting for a code."""
    had_teacher = has_teacher(session, course_id)
    to_prove = logins_to_prove(session, course_id, steps)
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
        if person.login in to_prove:
            require_code(session, row)
    if had_teacher and not has_teacher(session, course_id):
        raise BadRoster(NO_TEACHER_LEFT)


def _issue_codes(
    site: Site, session: Session, course_id: str, steps: Sequence[RosterChange]
) -> tuple[tuple[Account, str], ...]:
    now = site.clock()
    session.execute(delete(ActivationCodeRow).where(ActivationCodeRow.expires_at <= now))
    has_code = exists().where(ActivationCodeRow.account_id == AccountRow.id)
    locked_out = select(AccountRow).where(AccountRow.password_hash.is_(None), ~has_code)
    session.execute(delete(PersonalCodeRow).where(PersonalCodeRow.expires_at <= now))
    waiting = select(AccountRow).join(EnrolmentRow).filter_by(course_id=course_id, awaits_code=True)
    has_own_code = exists().where(PersonalCodeRow.enrolment_id == EnrolmentRow.id)
    by_login = {
        row.login: Account.of(row)
        for query in (
            locked_out.where(
                AccountRow.id.not_in(waiting.with_only_columns(AccountRow.id).correlate(None))
            ),
            waiting.where(~has_own_code),
        )
        for row in session.scalars(query)
    }
    accounts = [by_login[step.person.login] for step in steps if step.person.login in by_login]
    ids = [account.id for account in accounts]
    personal = issue_personal_codes(session, course_id, ids, now)
    note_giver(session, [each for each in ids if each not in personal], None)
    return tuple(
        (account, personal.get(account.id) or add_code(session, account.id, now))
        for account in accounts
    )
