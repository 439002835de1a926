"""No change of rules, group or extension locks out a student who is writing an exam."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Member, members_of
from ardoise.policy.exam_timing import KeptClock, Sitting
from ardoise.policy.rules import Phase, phase
from ardoise.policy.terms import Terms, rules_of_groups
from ardoise.policy.terms_loader import load_terms
from ardoise.runtime.course import Course
from ardoise.storage.models.deadlines import SittingRow
from ardoise_graders.items.course import Assignment, Mode, Rules

LEAST_NOTICE = timedelta(minutes=5)
"""A clock is shortened only if this much is left on it."""
KEPT_WITH_NO_END = timedelta(hours=1)
"""For someone whose exam had no end to keep."""


@dataclass(frozen=True)
class RunningClock:
    """A student who is writing an exam, as they were before a change."""

    member: Member
    exam: Assignment
    sitting: Sitting
    ends_at: datetime | None
    unaided_end: datetime | None


@dataclass(frozen=True)
class ClockChange:
    writer: RunningClock
    ends_at: datetime | None
    """After the change, with what they keep."""
    kept: KeptClock | None
    """None if the new rules hold for them as they are."""


@contextmanager
def keeping_clocks(
    session: Session, course: Course, now: datetime, *, may_shorten: bool = False
) -> Iterator[None]:
    """Around a change to the class or its terms. `may_shorten` if that is the change's purpose."""
    writing = current_writers(session, course, now)
    yield
    if writing:
        session.flush()
        terms, members = load_terms(session, course), members_of(session, course.id)
        changes = clock_changes(writing, course, terms, members, now, may_shorten=may_shorten)
        store_kept(session, course.id, list(changes))


def current_writers(session: Session, course: Course, now: datetime) -> list[RunningClock]:
    terms = load_terms(session, course)
    return writers(course, terms, members_of(session, course.id), now) if terms.uncollected else []


def writers(
    course: Course, terms: Terms, members: Sequence[Member], now: datetime
) -> list[RunningClock]:
    return [
        RunningClock(member, exam, sitting, rules.closes, terms.unaided_end(member, exam, sitting))
        for exam in course.outline.assignments
        if exam.rules.mode is Mode.EXAM and exam.id in terms.uncollected
        for member in members
        if not member.is_staff and (sitting := terms.sitting(member, exam))
        if phase(rules := terms.rules_for(member, exam), now) is Phase.OPEN
    ]


def clock_changes(
    writing: Iterable[RunningClock],
    course: Course,
    terms: Terms,
    members: Iterable[Member],
    now: datetime,
    *,
    may_shorten: bool,
) -> Iterator[ClockChange]:
    """The course, terms and members are those after the change. It writes nothing."""
    by_id = {each.account.id: each for each in members}
    for writer in writing:
        member, exam = by_id.get(writer.member.account.id), course.assignment(writer.exam.id)
        if not (member and exam and exam.rules.mode is Mode.EXAM):
            continue
        rules, kept = terms.rules_for(member, exam), None
        is_postponed = phase(rules_of_groups(exam, member.groups), now) is Phase.UPCOMING
        is_postponed = is_postponed and writer.sitting.kept is None
        if is_postponed or _is_cut_short(writer, rules, now, may_shorten):
            end = writer.unaided_end or now + KEPT_WITH_NO_END
            kept = KeptClock(end - terms.extra_for(member, exam), now)
            sittings = {(exam.id, member.account.id): replace(writer.sitting, kept=kept)}
            rules = replace(terms, sittings=sittings).rules_for(member, exam)
        if kept or rules.closes != writer.ends_at:
            yield ClockChange(writer, rules.closes, kept)


def store_kept(session: Session, course_id: str, changes: Iterable[ClockChange]) -> None:
    kept = {
        (each.writer.exam.id, each.writer.member.account.id): each.kept
        for each in changes
        if each.kept
    }
    if not kept:
        return
    for row in session.scalars(select(SittingRow).filter_by(course_id=course_id)).all():
        if clock := kept.get((row.assignment_id, row.account_id)):
            row.kept_until, row.kept_at = clock.until, clock.kept_at


def _is_cut_short(writer: RunningClock, rules: Rules, now: datetime, may_shorten: bool) -> bool:
    if phase(rules, now) is not Phase.OPEN:
        return True
    if rules.closes is None or (writer.ends_at and rules.closes >= writer.ends_at):
        return False
    return not may_shorten or rules.closes - now < LEAST_NOTICE
