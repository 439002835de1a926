"""A teacher's changes to the class. None of them touches anyone's work."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.code_givers import doubted_accounts
from ardoise.accounts.enrolling import rename, set_groups
from ardoise.accounts.people import (
    Account,
    find_account,
    normal_text,
    number_key,
)
from ardoise.accounts.personal_codes import require_code
from ardoise.base.errors import NotFound
from ardoise.base.wording import Declined, say
from ardoise.policy.courses import teachers_context
from ardoise.runtime.site import Site
from ardoise.storage.models import EnrolmentRow
from ardoise.teaching.classlist.account_permissions import permissions_by_account
from ardoise.teaching.classlist.importing import teachers_plan
from ardoise.teaching.classlist.roster.importing import apply_steps, has_teacher, is_promotion
from ardoise.teaching.classlist.roster.listing import RosterPerson, read_person
from ardoise.teaching.classlist.roster.plan import NO_TEACHER_LEFT, GroupNames
from ardoise.teaching.classlist.roster.titles import Field
from ardoise.teaching.schedule.group_changes import keeping_deadlines


class BulkAction(StrEnum):
    MOVE = "move"
    WITHDRAW = "withdraw"
    RESTORE = "restore"


def add_person(site: Site, viewer: Account, course_id: str, typed: Mapping[Field, str]) -> Account:
    """Raises `Declined`."""
    with site.database.writing() as session:
        context = teachers_context(site, session, viewer, course_id)
        [step] = teachers_plan(site, session, context, [_read(typed)])
        if step.member:
            cause = say("{login} is already listed, or was withdrawn.", login=step.person.login)
            raise Declined(cause)
        apply_steps(session, context.course.id, [step])
        row = find_account(session, step.person.login)
        assert row is not None
        return Account.of(row)


def edit_person(
    site: Site, viewer: Account, course_id: str, account_id: int, typed: Mapping[Field, str]
) -> None:
    """A blank erases, unlike in a list; a login never changes. Raises `Declined`."""
    with _changing(site, viewer, course_id) as (session, rows):
        if (row := rows.get(account_id)) is None:
            raise NotFound
        person = _read({**typed, Field.LOGIN: row.account.login})
        _check_number(person, [each for each in rows.values() if each is not row])
        permissions = permissions_by_account(session, viewer, site.clock(), row.course_id)[
            account_id
        ]
        if person.name and permissions.may_rename:
            row.account.family_name = ""
            rename(row.account, person.name, person.family_name)
        is_doubted = doubted_accounts(session, row.course_id, account_id)
        if is_doubted and is_promotion(row.role, person.role or row.role):
            require_code(session, row)
        row.role = person.role or row.role
        row.number, row.email, row.is_self_enrolled = person.number, person.email, False
        set_groups(row, _group_names(rows, {account_id}).spelt(person.groups))


def change_people(
    site: Site,
    viewer: Account,
    course_id: str,
    account_ids: Collection[int],
    action: BulkAction,
    groups: str = "",
) -> int:
    """Returns how many were chosen. `groups`, as typed, replace theirs. Raises `Declined`."""
    with _changing(site, viewer, course_id) as (_, rows):
        chosen = [row for account_id, row in rows.items() if account_id in account_ids]
        if not chosen:
            raise Declined(say("Tick at least one person first."))
        names = _group_names(rows, account_ids)
        for row in chosen:
            if action is BulkAction.MOVE:
                person = _read({Field.LOGIN: row.account.login, Field.GROUP: groups})
                set_groups(row, names.spelt(person.groups))
            elif action is BulkAction.WITHDRAW:
                row.withdrawn_at = row.withdrawn_at or site.clock()
            else:
                row.withdrawn_at = None
    return len(chosen)


@contextmanager
def _changing(
    site: Site, viewer: Account, course_id: str
) -> Iterator[tuple[Session, dict[int, EnrolmentRow]]]:
    """The class's rows, by account. A change that leaves no teacher is undone."""
    with site.database.writing() as session:
        context = teachers_context(site, session, viewer, course_id)
        enrolled = select(EnrolmentRow).filter_by(course_id=context.course.id)
        with keeping_deadlines(session, context.course, context.now):
            yield session, {row.account_id: row for row in session.scalars(enrolled).unique()}
        if not has_teacher(session, context.course.id):
            raise Declined(NO_TEACHER_LEFT)


def _group_names(rows: Mapping[int, EnrolmentRow], but: Collection[int]) -> GroupNames:
    """Those of everyone else, so that moving a whole group can correct its spelling."""
    others = (row for account_id, row in rows.items() if account_id not in but)
    return GroupNames(group.group_name for row in others for group in row.groups)


def _read(typed: Mapping[Field, str]) -> RosterPerson:
    cells = {field: normal_text(text) for field, text in typed.items()}
    person = read_person(0, cells)
    if cells.get(Field.EMAIL) and not person.email:
        raise Declined(say("'{text}' is not an e-mail address.", text=cells[Field.EMAIL]))
    return person


def _check_number(person: RosterPerson, others: list[EnrolmentRow]) -> None:
    for row in others:
        if person.number and number_key(row.number) == number_key(person.number):
            login = row.account.login
            cause = say(
                "the student number {number} is also {login}'s.", number=person.number, login=login
            )
            raise Declined(cause)
