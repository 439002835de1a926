"""Finds the scores to send, by comparing marks with those last queued."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Member, students_in
from ardoise.lms.columns import LISTING_PAUSE, look_for_columns
from ardoise.lms.links import CourseLink
from ardoise.lms.scores import CLEARED, PENDING_DELAY, Score, score_for
from ardoise.policy.terms import Terms
from ardoise.policy.terms_loader import load_terms
from ardoise.runtime.course import Course
from ardoise.runtime.site import Site
from ardoise.storage.models import Role
from ardoise.storage.models.deadlines import ReleaseRow
from ardoise.storage.models.lms import (
    GradingProgress,
    LmsColumnRow,
    LmsLinkRow,
    LmsMemberRow,
    LmsScoreRow,
)
from ardoise.teaching.gradebook.cache import refresh
from ardoise.teaching.gradebook.cells import class_cells
from ardoise_graders.items.course import Assignment

Key = tuple[int, int]
"""A column's id and an account's."""


@dataclass(frozen=True)
class ExpectedScores:
    scores: dict[Key, Score]
    awaits_exam_end: bool
    """Someone sits an exam after its release, so time alone will bring a change."""


def compare_all(site: Site) -> None:
    query = select(LmsLinkRow.id, LmsLinkRow.course_id).order_by(LmsLinkRow.id)
    with site.database.reading() as session:
        links = session.execute(query).all()
    for link_id, course_id in links:
        _compare(site, link_id, refresh(site, course_id))


def _compare(site: Site, link_id: int, marks_revision: int) -> None:
    now = site.clock()
    this_minute = f" at {now:%Y-%m-%d %H:%M}"
    with site.database.reading() as session:
        row = session.get(LmsLinkRow, link_id)
        if row is None:
            return
        stamp = f"{marks_revision} {row.revision} {_releases(session, row.course_id)}"
        if row.compared_stamp in (stamp, stamp + this_minute):
            return
        link, listed_at = CourseLink.of(session, row), row.columns_listed_at
        wanted, stored = _wanted(site, session, link, now), _stored(session, link)
    changes = {key: new for key, new in wanted.scores.items() if new != stored.get(key, CLEARED)}
    # The change may be in an assignment whose column is new, so a listing is put off, not dropped.
    awaits_a_listing = listed_at is not None and now - listed_at < LISTING_PAUSE
    with site.database.writing() as session:
        if row := session.get(LmsLinkRow, link_id):
            row.compared_stamp = stamp + this_minute * (wanted.awaits_exam_end or awaits_a_listing)
            _put_out(session, link, changes, now)
    if link.columns_url and not awaits_a_listing:
        look_for_columns(site, link)


def _releases(session: Session, course_id: str) -> list[int]:
    standing = select(ReleaseRow.id).filter_by(course_id=course_id, revoked_at=None)
    return list(session.scalars(standing.order_by(ReleaseRow.id)))


def _wanted(site: Site, session: Session, link: CourseLink, now: datetime) -> ExpectedScores:
    course = site.course_cache.course(session, link.course_id)
    assert course is not None
    terms, students = load_terms(session, course), students_of(session, link)
    assignments = {each.id: each for each in course.outline.assignments}
    scores, awaits_exam_end = {}, False
    for column in session.scalars(select(LmsColumnRow).filter_by(link_id=link.id)).all():
        # One that is no longer published leaves the LMS with the marks that it has.
        if assignment := assignments.get(column.assignment_id):
            cells = class_cells(session, course.id, assignment.id)
            for student in students:
                is_shown = terms.shows_scores(student, assignment, now)
                awaits_exam_end |= not is_shown and terms.is_released(assignment)
                cell = cells.get(student.account.id) if is_shown else None
                is_dropped = cell and cell.is_dropped
                if is_dropped and _knows_of_drop(course, assignment, terms, student, now):
                    cell = None
                scores[column.id, student.account.id] = score_for(cell)
    return ExpectedScores(scores, awaits_exam_end)


def _knows_of_drop(
    course: Course, assignment: Assignment, terms: Terms, student: Member, now: datetime
) -> bool:
    """The LMS's own total must leave a dropped mark out, unless that tells of a withheld one."""
    ids = {each for rule in course.outline.drop if assignment.id in rule.of for each in rule.of}
    rivals = (each for each in course.outline.assignments if each.id in ids)
    return all(terms.shows_scores(student, each, now) for each in rivals)


def students_of(session: Session, link: CourseLink) -> list[Member]:
    """Those who are students on both sides."""
    there = select(LmsMemberRow.account_id).filter_by(
        link_id=link.id, role=Role.STUDENT, has_left=False
    )
    ids = set(session.scalars(there))
    return [each for each in students_in(session, link.course_id) if each.account.id in ids]


def _stored(session: Session, link: CourseLink) -> dict[Key, Score]:
    row = LmsScoreRow
    query = select(row.column_id, row.account_id, row.progress, row.points, row.out_of)
    rows = session.execute(query.join(LmsColumnRow).filter_by(link_id=link.id))
    return {(one[0], one[1]): Score.of(one) for one in rows}


def _put_out(session: Session, link: CourseLink, changes: dict[Key, Score], now: datetime) -> None:
    if not changes:
        return
    # A column or a person may have been removed since the comparison.
    columns = set(session.scalars(select(LmsColumnRow.id).filter_by(link_id=link.id)))
    accounts = set(session.scalars(select(LmsMemberRow.account_id).filter_by(link_id=link.id)))
    concerned = select(LmsScoreRow).where(
        LmsScoreRow.column_id.in_({column_id for column_id, _ in changes}),
        LmsScoreRow.account_id.in_({account_id for _, account_id in changes}),
    )
    rows = {(row.column_id, row.account_id): row for row in session.scalars(concerned)}
    for key, score in changes.items():
        row = rows.get(key) or LmsScoreRow(column_id=key[0], account_id=key[1])
        if key[0] in columns and key[1] in accounts:
            _make_due(row, score, now)
            session.add(row)


def _make_due(row: LmsScoreRow, score: Score, now: datetime) -> None:
    row.progress = score.progress
    row.points, row.out_of = (n if n is None else str(n) for n in (score.points, score.out_of))
    row.due_at = now + PENDING_DELAY if score.progress is GradingProgress.PENDING else now
    row.tries, row.sent_at, row.fault, row.fault_detail = 0, None, None, ""
