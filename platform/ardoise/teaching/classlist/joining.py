"""The code with which students enrol themselves. Its form takes a personal code too."""

import re
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from ardoise.accounts.activation import code_digest
from ardoise.accounts.enrolling import enrol, ensure_account
from ardoise.accounts.guess_limits import Limit, refund, spend_try
from ardoise.accounts.idempotency.codes import draw_code
from ardoise.accounts.password_setting import takes_passwords
from ardoise.accounts.passwords import hash_password, store_password
from ardoise.accounts.people import (
    IS_ENROLLED,
    Account,
    find_account,
    find_enrolment,
    normal_text,
    number_key,
)
from ardoise.accounts.personal_codes import enrolment_for, take_enrolment
from ardoise.base.errors import Forbidden
from ardoise.base.wording import Declined, say
from ardoise.policy.access import CourseContext
from ardoise.policy.courses import teachers_context
from ardoise.runtime.site import Site
from ardoise.storage.models import EnrolmentRow, Role
from ardoise.storage.models.people import JoinCodeRow
from ardoise_graders.base.accents import without_accents

JOIN_LIFETIME = timedelta(days=30)
MAX_SELF_ENROLLED = 2_000
MAX_TYPED_LENGTH = 100

GUESSES_BY_ACCOUNT = Limit("join-code", tries=10, period=timedelta(minutes=10))
# A whole room may share one address, and mistype together.
GUESSES_BY_ADDRESS = Limit("join-code-address", tries=200, period=timedelta(minutes=10))


@dataclass(frozen=True)
class JoinCode:
    context: CourseContext
    code: str
    expires_at: datetime


@dataclass(frozen=True)
class Newcomer:
    first_name: str
    last_name: str
    password: str


def join_code_expiry(site: Site, context: CourseContext) -> datetime | None:
    """None unless the course has a code that works."""
    with site.database.reading() as session:
        row = session.get(JoinCodeRow, context.course.id)
    return row.expires_at if row and row.expires_at > site.clock() else None


def open_joining(site: Site, viewer: Account, course_id: str) -> JoinCode:
    """It replaces any earlier code."""
    code, expires_at = draw_code(), site.clock() + JOIN_LIFETIME
    with site.database.writing() as session:
        context = teachers_context(site, session, viewer, course_id)
        row = JoinCodeRow(
            course_id=context.course.id, digest=code_digest(code), expires_at=expires_at
        )
        session.merge(row)
    return JoinCode(context, code, expires_at)


def close_joining(site: Site, viewer: Account, course_id: str) -> None:
    with site.database.writing() as session:
        context = teachers_context(site, session, viewer, course_id)
        session.execute(delete(JoinCodeRow).filter_by(course_id=context.course.id))


def join(site: Site, viewer: Account, code: str, number: str) -> None:
    """Someone already in the class stays as they are. Raises `Declined` or `Throttled`."""
    _check_guess(site, code, GUESSES_BY_ACCOUNT, viewer.id)
    with site.database.writing() as session:
        course_id = _course_of(site, session, code)
        if listed := enrolment_for(session, code, site.clock()):
            take_enrolment(session, listed, viewer)
        elif (row := find_enrolment(session, course_id, viewer.id)) is None:
            _enrol(session, course_id, viewer, number)
        elif row.withdrawn_at:
            raise Declined(say("You were withdrawn from this course. Ask its teacher."))
        elif row.awaits_code:
            raise Declined(say("You are already listed. Ask your teacher for your personal code."))


def join_as_newcomer(
    site: Site, newcomer: Newcomer, code: str, number: str, address: str
) -> Account:
    """Makes their account. Raises `Declined` or `Throttled`."""
    if not takes_passwords(site):
        raise Forbidden
    first, last = _typed(newcomer.first_name), _typed(newcomer.last_name)
    if not last:
        raise Declined(say("Give your name."))
    _check_guess(site, code, GUESSES_BY_ADDRESS, address)
    password_hash = hash_password(newcomer.password)
    with site.database.writing() as session:
        course_id, name = _course_of(site, session, code), f"{first} {last}"
        account, _ = ensure_account(session, _free_login(session, name), name, family_name=last)
        store_password(session, account.id, password_hash)
        if listed := enrolment_for(session, code, site.clock()):
            take_enrolment(session, listed, account)
        else:
            _enrol(session, course_id, account, number)
    return account


def is_personal_code(site: Site, code: str) -> bool:
    with site.database.reading() as session:
        return enrolment_for(session, code, site.clock()) is not None


def _check_guess(site: Site, code: str, limit: Limit, who: str | int) -> None:
    spent = spend_try(site, limit, who)
    with site.database.reading() as session:
        _course_of(site, session, code)
    refund(site, spent)


def _course_of(site: Site, session: Session, code: str) -> str:
    if listed := enrolment_for(session, code, site.clock()):
        return listed.course_id
    row = session.scalar(select(JoinCodeRow).filter_by(digest=code_digest(code)))
    if row is None or row.expires_at <= site.clock():
        raise Declined(say("This join code is unknown, or no longer works. Ask your teacher."))
    return row.course_id


def _enrol(session: Session, course_id: str, account: Account, number: str) -> None:
    number = _typed(number)
    taken = session.scalars(select(EnrolmentRow.number).filter_by(course_id=course_id))
    if number and number_key(number) in map(number_key, taken):
        raise Declined(
            say("This student number is already listed. Ask your teacher for an activation code.")
        )
    joined = select(func.count()).select_from(EnrolmentRow)
    joined = joined.filter_by(course_id=course_id, is_self_enrolled=True, withdrawn_at=None)
    if session.scalars(joined).one() >= MAX_SELF_ENROLLED:
        raise Declined(say("This class is full. Ask your teacher."))
    enrol(session, course_id, account.id, Role.STUDENT, number=number).is_self_enrolled = True


def _typed(text: str) -> str:
    if len(text := normal_text(text)) > MAX_TYPED_LENGTH:
        cause = say("A name or a number takes at most {limit} characters.", limit=MAX_TYPED_LENGTH)
        raise Declined(cause)
    return text


def _free_login(session: Session, name: str) -> str:
    """Random, so that nobody can take a login that a class list or the campus assigns."""
    letters = re.sub(r"[^a-z -]", "", without_accents(name.casefold()))
    stem = ".".join(letters.split())[:30].strip(".-") or "student"
    while find_account(session, login := f"{stem}.{secrets.randbelow(90_000) + 10_000}"):
        continue
    return login


def is_waiting_to_join(site: Site, viewer: Account) -> bool:
    """Whether a class lists them, and stays shut until they type their personal code."""
    waiting = select(EnrolmentRow).filter_by(account_id=viewer.id, awaits_code=True)
    with site.database.reading() as session:
        return bool(session.scalar(select(waiting.where(IS_ENROLLED).exists())))
