"""The answers that an analysis compares, with what the platform knows of each."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import members_of
from ardoise.policy.access import gives_solutions_freely
from ardoise.policy.teams.authors import team_authors
from ardoise.runtime.course import Course
from ardoise.runtime.course_cache import CourseCache
from ardoise.runtime.grading.answers import same_answer, unpack
from ardoise.storage.models import SubmissionRow, WorkRow
from ardoise.storage.models.insight import BehaviourRow
from ardoise.teaching.answers.handed_in import handed_in
from ardoise.teaching.similarity.code import Code, code_of
from ardoise.teaching.similarity.findings import Request
from ardoise_graders.base.behaviours import Cause, cause_of
from ardoise_graders.items.course import Assignment
from ardoise_graders.kinds.code import CodeQuestion


@dataclass(frozen=True)
class ComparedAnswer:
    submission_id: int
    holder_id: int
    owners: frozenset[int]
    """Account ids: of its authors, and of every team that they have been in for this work."""
    is_own_year: bool
    code: Code
    solution: str
    """If its author could read it, then send it. Otherwise empty."""
    sent_at: datetime
    started_at: datetime
    earlier_attempts: int
    appeared_whole: bool
    wrong_results: Mapping[str, int]
    """The id of the first submission that got each."""


def load_entries(
    session: Session, course_cache: CourseCache, request: Request
) -> list[ComparedAnswer]:
    """The answer that counts for each student, withdrawn or not."""
    place, entries = request.place, list[ComparedAnswer]()
    for course_id in (place.course_id, *request.other_courses):
        course, is_own = course_cache.course(session, course_id), course_id == place.course_id
        for assignment in course.outline.assignments if course else ():
            is_wanted = assignment.id == place.assignment_id or not is_own
            if course and is_wanted and place.item_id in assignment.items:
                entries += _entries(session, course_cache, course, assignment, request)
    return entries


def _entries(
    session: Session,
    course_cache: CourseCache,
    course: Course,
    assignment: Assignment,
    request: Request,
) -> Iterator[ComparedAnswer]:
    @cache
    def solution(version_id: int, variant_index: int) -> str:
        question = course_cache.version(version_id).variants[variant_index].question
        is_shown = isinstance(question, CodeQuestion) and gives_solutions_freely(assignment)
        return str(question.right_answer()) if is_shown else ""

    item_id = request.place.item_id
    students = [m for m in members_of(session, course.id, with_withdrawn=True) if not m.is_staff]
    wrong_results = _wrong_results(session, course.id, item_id)
    # In any assignment: they may have met the exercise in practice.
    attempts_of = _attempt_times(session, course.id, item_id)
    owners_of = _owners(session, course, assignment)
    finals = {
        work.final.submission_id: work.final
        for work in handed_in(session, course, assignment, students, item_id)
    }
    # One for each team: the latest, should a former member's mark rest on an earlier one.
    rows = (session.get_one(SubmissionRow, each) for each in sorted(finals))
    for row in {row.work_id: row for row in rows}.values():
        if code := code_of(session, course_cache, row):
            owners = frozenset({row.account_id, *owners_of[row.account_id]})
            sent = _first_sending(session, row)
            times = sorted({sent}.union(*(attempts_of[each] for each in owners)))
            # Files get no verdict, so nobody has a reason to try them out first.
            could_retry = row.attempts_allowed != 1 and not (row.is_collected or code.file_names)
            yield ComparedAnswer(
                row.id,
                row.account_id,
                owners,
                course.id == request.place.course_id,
                code,
                solution(row.version_id, row.variant_index),
                sent_at=sent[0],
                started_at=times[0][0],
                earlier_attempts=times.index(sent),
                appeared_whole=times[0] == sent and finals[row.id].score == 1 and could_retry,
                wrong_results=wrong_results[row.work_id],
            )


def _owners(session: Session, course: Course, assignment: Assignment) -> dict[int, set[int]]:
    """By holder. Those who were once in a team together have its code in common."""
    people_in = {
        team_id: {one.account.id for one in (*team.members, *(one for one, _ in team.former))}
        for team_id, team in team_authors(session, course.outline, assignment.id).items()
    }
    owners = defaultdict(set)
    for team_id, people in people_in.items():
        for person in people:
            owners[person].add(team_id)
    for team_id, people in people_in.items():
        owners[team_id] = people.union(*(owners[person] for person in people))
    return owners


def _first_sending(session: Session, row: SubmissionRow) -> tuple[datetime, int]:
    sent = select(SubmissionRow.received_at, SubmissionRow.id, SubmissionRow.answer)
    return min(
        (at, key)
        for at, key, answer in session.execute(sent.filter_by(work_id=row.work_id))
        if key == row.id or same_answer(unpack(answer), unpack(row.answer))
    )


def _attempt_times(
    session: Session, course_id: str, item_id: str
) -> dict[int, list[tuple[datetime, int]]]:
    query = (
        select(WorkRow.account_id, SubmissionRow.received_at, SubmissionRow.id)
        .join_from(WorkRow, SubmissionRow)
        .where(WorkRow.course_id == course_id, WorkRow.item_id == item_id)
    )
    times = defaultdict(list)
    for account_id, at, key in session.execute(query):
        times[account_id].append((at, key))
    return times


def _wrong_results(session: Session, course_id: str, item_id: str) -> dict[int, dict[str, int]]:
    """By work. A mistake that the author or the grader foresaw is no coincidence to report."""
    query = (
        select(WorkRow.id, BehaviourRow.behaviour, func.min(BehaviourRow.submission_id))
        .join_from(WorkRow, BehaviourRow)
        .where(WorkRow.course_id == course_id, WorkRow.item_id == item_id)
        .group_by(WorkRow.id, BehaviourRow.behaviour)
    )
    found: dict[int, dict[str, int]] = defaultdict(dict)
    for work_id, behaviour, submission_id in session.execute(query):
        if cause_of(behaviour) is Cause.ALIKE:
            found[work_id][behaviour] = submission_id
    return found
