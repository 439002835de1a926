"""One student's marks, and how each came about. They see the same as staff, once it is released."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from sqlalchemy import ColumnElement, Select, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member
from ardoise.base.errors import NotFound
from ardoise.policy import access
from ardoise.policy.access import CourseContext
from ardoise.policy.marks.calculation import marking_rules
from ardoise.policy.marks.inputs import WHOLE
from ardoise.policy.marks.records import record_of
from ardoise.policy.marks.values import AssignmentMark, ItemMark, Marks
from ardoise.policy.marks.visible import seen_marks
from ardoise.policy.rules import days_late
from ardoise.policy.teams.authors import TeamAuthor, find_author, people_behind
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise.storage.models.regrades import RegradedSubmissionRow, RegradeOutcome
from ardoise.teaching.gradebook.override_log import Logged, logged_at
from ardoise.teaching.gradebook.overriding import worth_of
from ardoise.teaching.gradebook.scope import seen_student
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Rules


@dataclass(frozen=True)
class StudentReport:
    context: CourseContext
    student: Member
    marks: Marks


@dataclass(frozen=True)
class Grading:
    version_id: str
    status: Status
    score: float | None
    graded_at: datetime
    is_regrade: bool
    rubric_score: float | None


@dataclass(frozen=True)
class ReportedSubmission:
    submission_id: int
    version_id: str
    received_at: datetime
    days_late: int
    is_collected: bool
    results: tuple[Grading, ...]
    """Newest first: the first counts."""


@dataclass(frozen=True)
class Explanation:
    context: CourseContext
    student: Member
    place: ItemRef
    sheet: AssignmentMark
    item: ItemMark | None
    """None when the whole assignment is explained."""
    rules: Rules
    """With the student's own due date, if lateness costs anything."""
    worth: Decimal
    answers: tuple[ReportedSubmission, ...]
    """Newest first. None is listed while marks are withheld, nor is any override."""
    log: tuple[Logged, ...]
    team: Member | None


def report(site: Site, viewer: Account, course_id: str, account_id: int) -> StudentReport:
    with site.database.reading() as session:
        context = access.enter_course(site, session, viewer, course_id)
        student = seen_student(session, context, account_id)
        return StudentReport(
            context, student, seen_marks(context, record_of(session, context, student))
        )


def member_behind(site: Site, viewer: Account, course_id: str, team_id: int) -> int:
    """For a link to a team's mark: the account id of a member whom the viewer may see."""
    with site.database.reading() as session:
        context = access.enter_course(site, session, viewer, course_id)
        team = find_author(session, course_id, team_id)
    for member in people_behind(team, 1) if isinstance(team, TeamAuthor) else ():
        if access.sees_work_of(context.member, member):
            return member.account.id
    raise NotFound


def explain(site: Site, viewer: Account, place: ItemRef, account_id: int) -> Explanation:
    with site.database.reading() as session:
        context = access.enter_course(site, session, viewer, place.course_id)
        student = seen_student(session, context, account_id)
        record = record_of(session, context, student)
        sheet = seen_marks(context, record).assignment(place.assignment_id)
        item = sheet.item(place.item_id) if sheet else None
        if sheet is None or (item is None and place.item_id != WHOLE):
            raise NotFound
        rules = marking_rules(record, sheet.assignment)
        counted = record.terms.teams.counted(account_id, place.assignment_id)
        team = record.terms.teams.of(account_id, place.assignment_id)
        is_told = not sheet.is_withheld
        return Explanation(
            context=context,
            student=student,
            place=place,
            sheet=sheet,
            item=item,
            rules=rules,
            worth=worth_of(context.course, record, place),
            answers=_answers(session, place, counted, rules) if is_told and item else (),
            log=logged_at(session, place, account_id) if is_told else (),
            team=find_author(session, place.course_id, team.id) if team else None,
        )


def _answers(
    session: Session, place: ItemRef, counted: ColumnElement[bool], rules: Rules
) -> tuple[ReportedSubmission, ...]:
    submissions = select(SubmissionRow).join(WorkRow).filter_by(**vars(place)).where(counted)
    gradings = _gradings(session, submissions.with_only_columns(SubmissionRow.id))
    newest_first = (SubmissionRow.received_at.desc(), SubmissionRow.id.desc())
    return tuple(
        ReportedSubmission(
            submission_id=each.id,
            version_id=each.version_id,
            received_at=each.received_at,
            days_late=days_late(rules, each.received_at) if rules.penalty_per_day else 0,
            is_collected=each.is_collected,
            results=tuple(gradings[each.id]),
        )
        for each in session.scalars(submissions.order_by(*newest_first))
    )


def _gradings(session: Session, ids: Select[int]) -> dict[int, list[Grading]]:
    regrade = select(RegradedSubmissionRow).where(
        RegradedSubmissionRow.submission_id == ResultRow.submission_id,
        RegradedSubmissionRow.result_number == ResultRow.number - 1,
        RegradedSubmissionRow.fate == RegradeOutcome.REGRADED,
    )
    results = select(ResultRow, regrade.exists())
    results = results.where(ResultRow.submission_id.in_(ids)).order_by(ResultRow.number.desc())
    gradings = defaultdict(list)
    for row, is_regrade in session.execute(results):
        grading = Grading(
            row.version_id, row.status, row.score, row.graded_at, is_regrade, row.rubric_score
        )
        gradings[row.submission_id].append(grading)
    return gradings
