"""An exam as those who supervise it see it, and the time that they add."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from fractions import Fraction

from sqlalchemy import ColumnElement, and_, func, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member
from ardoise.base.text import folded
from ardoise.policy.exam_timing import Sitting
from ardoise.policy.rules import Phase, phase
from ardoise.policy.staff_scope import StaffScope, enter_staff_scope
from ardoise.runtime.grading.results import is_latest_result
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Assignment


class ExamStatus(StrEnum):
    EXPECTED = "expected"
    WRITING = "writing"
    HANDED_IN = "handed_in"
    TIME_UP = "time_up"
    ABSENT = "absent"


@dataclass(frozen=True)
class Examinee:
    student: Member
    presence: ExamStatus
    sitting: Sitting | None
    ends_at: datetime | None
    extra_time: Fraction | None
    sees_marks: bool

    @property
    def added(self) -> timedelta:
        added_times = self.sitting.added_times if self.sitting else ()
        return sum((each.length for each in added_times), timedelta())

    @property
    def takes_added_time(self) -> bool:
        return bool(self.sitting and self.ends_at) and not self.sees_marks


@dataclass(frozen=True)
class Room:
    staff_scope: StaffScope
    exam: Assignment
    candidates: Sequence[Examinee]
    """By family name, as on the class list."""
    saves: Mapping[int, tuple[int, datetime]]
    """By account id: how many items have a draft, and when the last was saved."""
    unreadable: Mapping[int, Sequence[tuple[str, int]]]
    """By account id: the item and submission ids of each unreadable collected draft."""

    @property
    def counts(self) -> Counter[ExamStatus]:
        return Counter(each.presence for each in self.candidates)


def open_room(site: Site, viewer: Account, course_id: str, exam_id: str, group: str = "") -> Room:
    with site.database.reading() as session:
        staff_scope = enter_staff_scope(site, session, viewer, course_id)
        exam = staff_scope.context.exam(exam_id)
        students = staff_scope.group(group) if group else staff_scope.students
        students = sorted(students, key=lambda each: folded(each.family_name or each.account.name))
        is_of_exam = and_(WorkRow.course_id == course_id, WorkRow.assignment_id == exam_id)
        return Room(
            staff_scope=staff_scope,
            exam=exam,
            candidates=[candidate(staff_scope, exam, student) for student in students],
            saves=_saves(session, is_of_exam),
            unreadable=_unreadable(session, is_of_exam),
        )


def candidate(staff_scope: StaffScope, exam: Assignment, student: Member) -> Examinee:
    terms, now = staff_scope.terms, staff_scope.context.now
    rules, sitting = terms.rules_for(student, exam), terms.sitting(student, exam)
    current = phase(rules, now)
    is_over = current is Phase.CLOSED
    if current is Phase.UPCOMING:
        # Any sitting was under earlier dates, and no clock is running.
        sitting = None
    if sitting is None:
        presence = ExamStatus.ABSENT if is_over else ExamStatus.EXPECTED
    elif not is_over:
        presence = ExamStatus.WRITING
    else:
        presence = ExamStatus.HANDED_IN if sitting.is_handed_in else ExamStatus.TIME_UP
    return Examinee(
        student=student,
        presence=presence,
        sitting=sitting,
        ends_at=rules.closes,
        extra_time=terms.extra_times.get(student.account.id),
        sees_marks=terms.shows_scores(student, exam, now),
    )


def _saves(session: Session, is_of_exam: ColumnElement[bool]) -> dict[int, tuple[int, datetime]]:
    query = (
        select(WorkRow.account_id, func.count(), func.max(WorkRow.draft_saved_at))
        .where(is_of_exam, WorkRow.draft_saved_at.is_not(None))
        .group_by(WorkRow.account_id)
    )
    return {account_id: (count, at) for account_id, count, at in session.execute(query) if at}


def _unreadable(
    session: Session, is_of_exam: ColumnElement[bool]
) -> dict[int, list[tuple[str, int]]]:
    query = (
        select(WorkRow.account_id, WorkRow.item_id, SubmissionRow.id)
        .join_from(WorkRow, SubmissionRow)
        .join(ResultRow, is_latest_result())
        .where(is_of_exam, SubmissionRow.is_collected, ResultRow.status == Status.INVALID)
        .where(SubmissionRow.answer == WorkRow.draft)
        .order_by(SubmissionRow.id)
    )
    drafts: dict[int, list[tuple[str, int]]] = {}
    for account_id, item_id, submission_id in session.execute(query):
        drafts.setdefault(account_id, []).append((item_id, submission_id))
    return drafts
