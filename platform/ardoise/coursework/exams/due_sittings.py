"""Finds the sittings whose time is up, without working out everyone's end at each look.

Ends are remembered beside the stored facts that they follow from, and worked out again when those
change. Added time is not among them: it only puts an end off, and an end that is past is checked.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Member, members_where
from ardoise.coursework.exams.grace import last_receipt
from ardoise.policy.terms import Terms
from ardoise.policy.terms_loader import extra_times, load_extensions, load_releases, load_terms
from ardoise.runtime.background_tasks import Task
from ardoise.runtime.course import Course
from ardoise.runtime.site import Site
from ardoise.storage.bulk import driver_rows
from ardoise.storage.models import EnrolmentRow, GroupMemberRow
from ardoise.storage.models.deadlines import SittingRow
from ardoise.storage.statements import execute
from ardoise_graders.items.course import Assignment, Mode

_NEVER = datetime.max.replace(tzinfo=UTC)
_FEW = 20
"""Up to this many people, loading the terms of each costs less than loading the class's."""

_IS_WAITING = SittingRow.collected_at.is_(None)
_TALLIES = (
    select(SittingRow.course_id, func.count(), func.sum(SittingRow.id))
    .add_columns(func.max(SittingRow.started_at), func.max(SittingRow.kept_at))
    .add_columns(func.count(SittingRow.handed_in_at), func.max(SittingRow.handed_in_at))
    .where(_IS_WAITING)
    .group_by(SittingRow.course_id)
)
_WAITING = (
    select(SittingRow.id, SittingRow.account_id, SittingRow.assignment_id, SittingRow.started_at)
    .add_columns(SittingRow.handed_in_at, SittingRow.kept_until, SittingRow.kept_at)
    .where(_IS_WAITING, SittingRow.course_id == bindparam("course_id"))
    .order_by(SittingRow.id)
)
_GROUPS = (
    select(GroupMemberRow.enrolment_id, GroupMemberRow.group_name)
    .join_from(EnrolmentRow, GroupMemberRow)
    .where(EnrolmentRow.course_id == bindparam("course_id"))
)

Waiting = tuple[Any, ...]
"""A row of `_WAITING`."""


@dataclass(frozen=True)
class _Known:
    basis: object = None
    tally: object = None
    ends: dict[Waiting, datetime] = field(default_factory=dict)
    first_end: datetime = _NEVER


def due_sittings(site: Site, session: Session) -> Iterator[tuple[int, int]]:
    """The id of each, and of its account."""
    now, memory = site.clock(), site.tasks.memory[Task.COLLECT_EXAMS]
    tallies = {course_id: tally for course_id, *tally in execute(session, _TALLIES)}
    for course_id in memory.keys() - tallies.keys():
        memory.pop(course_id, None)
    for course_id, tally in tallies.items():
        if (course := site.course_cache.course(session, course_id)) is None:
            continue
        basis, known = _basis(session, course), memory.get(course_id, _Known())
        if known.basis != basis:
            known = _Known()
        if known.tally == tally and now <= known.first_end:
            continue
        rows = driver_rows(session, _WAITING, course_id=course_id)
        ends = {row: end for row in rows if (end := known.ends.get(row)) and now <= end}
        due = []
        unsure = [row for row in rows if row not in ends]
        for row, terms, member, exam in _with_terms(session, course, unsure):
            ends[row] = terms.rules_for(member, exam).closes or _NEVER
            if has_rung(terms, member, exam, now):
                due.append(row[:2])
        memory[course_id] = _Known(basis, tally, ends, min(ends.values(), default=_NEVER))
        yield from due


def has_rung(terms: Terms, member: Member, exam: Assignment, now: datetime) -> bool:
    last = last_receipt(terms, member, exam) if exam.rules.mode is Mode.EXAM else None
    return last is not None and now > last


def _basis(session: Session, course: Course) -> object:
    """All that an end depends on, besides its own sitting."""
    extensions = load_extensions(session, course.id)
    do_groups_matter = any(
        exam.group_dates or any(each.group for each in extensions.get(exam.id, ()))
        for exam in course.outline.assignments
        if exam.rules.mode is Mode.EXAM
    )
    groups = driver_rows(session, _GROUPS, course_id=course.id) if do_groups_matter else ()
    granted = (extensions, extra_times(session, course.id), load_releases(session, course.id))
    return course.outline, granted, groups


def _with_terms(
    session: Session, course: Course, rows: Sequence[Waiting]
) -> Iterable[tuple[Waiting, Terms, Member, Assignment]]:
    exams = {each.id: each for each in course.outline.assignments if each.rules.mode is Mode.EXAM}
    if not (rows := [row for row in rows if row[2] in exams]):
        return
    listed, everyones = [EnrolmentRow.course_id == course.id], None
    if len(rows) <= _FEW:
        listed.append(EnrolmentRow.account_id.in_([row[1] for row in rows]))
    else:
        everyones = load_terms(session, course)
    members = {each.account.id: each for each in members_where(session, *listed).values()}
    for row in rows:
        if member := members.get(row[1]):
            yield row, everyones or load_terms(session, course, row[1]), member, exams[row[2]]
