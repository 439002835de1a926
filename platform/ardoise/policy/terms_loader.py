"""Reads a course's terms, in a few queries whatever the size of the class."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from fractions import Fraction
from functools import partial
from typing import Any

from sqlalchemy import BindParameter, bindparam, func, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import members_of
from ardoise.policy.exam_timing import AddedTime, KeptClock, Sitting
from ardoise.policy.teams.membership import load_teams
from ardoise.policy.terms import Extension, Terms
from ardoise.runtime.course import Course
from ardoise.runtime.draws.stored import load_draws
from ardoise.storage.models.deadlines import (
    AddedTimeRow,
    ExtensionRow,
    ExtraTimeRow,
    ReleaseRow,
    SittingRow,
)
from ardoise.storage.statements import execute
from ardoise_graders.items.course import Mode

# Nearly every request runs these, and building a statement costs more than running it.
_COURSE: dict[str, BindParameter[str]] = {"course_id": bindparam("course_id")}
_NEXT_UNCOLLECTED = (
    select(func.min(SittingRow.assignment_id))
    .filter_by(**_COURSE, collected_at=None)
    .where(SittingRow.assignment_id > bindparam("after"))
)
_EXTRA_TIMES = (
    select(ExtraTimeRow.account_id, ExtraTimeRow.share)
    .filter_by(**_COURSE)
    .order_by(ExtraTimeRow.id)
)
_EXTENSIONS = (
    select(ExtensionRow.assignment_id, ExtensionRow.account_id, ExtensionRow.group_name)
    .add_columns(ExtensionRow.due, ExtensionRow.closes)
    .filter_by(**_COURSE, revoked_at=None)
    .order_by(ExtensionRow.id)
)
_RELEASES = (
    select(ReleaseRow.assignment_id, ReleaseRow.granted_at, ReleaseRow.revoked_at)
    .filter_by(**_COURSE)
    .order_by(ReleaseRow.id)
)
_SITTINGS = (
    select(SittingRow.assignment_id, SittingRow.account_id, SittingRow.started_at)
    .add_columns(SittingRow.handed_in_at, SittingRow.kept_until, SittingRow.kept_at)
    .add_columns(AddedTimeRow.minutes, AddedTimeRow.granted_at)
    .outerjoin(SittingRow.added_times)
    .where(SittingRow.course_id == bindparam("course_id"))
    .order_by(AddedTimeRow.id)
)
_OWN_SITTINGS = _SITTINGS.where(SittingRow.account_id == bindparam("account_id"))


def load_terms(
    session: Session,
    course: Course,
    account_id: int | None = None,
    assignment_id: str | None = None,
) -> Terms:
    """For the whole class, or only as much as one person needs.

    With `assignment_id`, they know the teams of that assignment alone.
    """
    only = None if account_id is None else [account_id]
    teams = load_teams(session, course.outline, only, assignment_id)
    assignments = course.outline.assignments
    draws = (
        {}
        if account_id is None
        else load_draws(session, course.outline, [account_id], assignment_id)[account_id]
    )
    terms_with = partial(Terms, draws=draws, teams=teams, only_for=account_id)
    if all(each.rules.mode is not Mode.EXAM for each in assignments):
        has_deadlines = any(each.rules.closes or each.group_dates for each in assignments)
        return terms_with(extensions=load_extensions(session, course.id) if has_deadlines else {})
    releases, endings = load_releases(session, course.id)
    sittings = _SITTINGS if account_id is None else _OWN_SITTINGS
    terms = terms_with(
        extensions=load_extensions(session, course.id),
        extra_times=extra_times(session, course.id),
        releases=releases,
        endings=endings,
        sittings=_sittings(execute(session, sittings, course_id=course.id, account_id=account_id)),
        uncollected=frozenset(_uncollected(session, course.id)),
    )
    if terms.uncollected.isdisjoint(releases):
        return terms
    return replace(terms, unfinished=_unfinished(session, course, terms))


def _uncollected(session: Session, course_id: str) -> Iterator[str]:
    """From one exam to the next in the index, where `DISTINCT` would read every sitting."""
    last = ""
    while last := execute(session, _NEXT_UNCOLLECTED, course_id=course_id, after=last).scalar():
        yield last


def _unfinished(
    session: Session, course: Course, terms: Terms
) -> dict[str, list[tuple[datetime, datetime | None]]]:
    """Rarely read: only while someone sits an exam after its release."""
    query = _SITTINGS.where(
        SittingRow.collected_at.is_(None), SittingRow.assignment_id.in_(list(terms.releases))
    )
    sittings = _sittings(session.execute(query, {"course_id": course.id}))
    theirs = replace(terms, sittings=sittings, only_for=None)
    members = {each.account.id: each for each in members_of(session, course.id)}
    unfinished: dict[str, list[tuple[datetime, datetime | None]]] = {}
    for (exam_id, account_id), sitting in sittings.items():
        if (exam := course.assignment(exam_id)) and (member := members.get(account_id)):
            ends_at = theirs.rules_for(member, exam).closes
            unfinished.setdefault(exam_id, []).append((sitting.started_at, ends_at))
    return unfinished


def extra_times(session: Session, course_id: str) -> dict[int, Fraction]:
    latest = dict(execute(session, _EXTRA_TIMES, course_id=course_id).all())
    return {account_id: Fraction(share) for account_id, share in latest.items() if share != "0"}


def load_extensions(session: Session, course_id: str) -> dict[str, list[Extension]]:
    extensions: dict[str, list[Extension]] = {}
    for assignment_id, *fields in execute(session, _EXTENSIONS, course_id=course_id).all():
        extensions.setdefault(assignment_id, []).append(Extension(*fields))
    return extensions


def load_releases(
    session: Session, course_id: str
) -> tuple[dict[str, datetime], dict[str, list[datetime]]]:
    rows = execute(session, _RELEASES, course_id=course_id).all()
    endings: dict[str, list[datetime]] = {}
    for assignment_id, granted_at, _ in rows:
        endings.setdefault(assignment_id, []).append(granted_at)
    return {exam_id: at for exam_id, at, revoked_at in rows if revoked_at is None}, endings


def _sittings(rows: Iterable[Any]) -> dict[tuple[str, int], Sitting]:
    """From rows of `_SITTINGS`, one for each added time."""
    found: dict[tuple[str, int], Sitting] = {}
    for exam_id, account_id, started_at, handed_in_at, until, kept_at, minutes, granted_at in rows:
        key = exam_id, account_id
        added = found[key].added_times if key in found else ()
        if granted_at:
            added += (AddedTime(timedelta(minutes=minutes), granted_at),)
        kept = KeptClock(until, kept_at) if until and kept_at else None
        found[key] = Sitting(started_at, handed_in_at, added, kept)
    return found
