"""Drafts that arrived after an exam's end. Staff decide whether one counts."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member
from ardoise.base.wording import Declined, Wording, say
from ardoise.coursework.drafts.restoring import enter_kept
from ardoise.coursework.drafts.writing import keep_current_draft, set_draft
from ardoise.coursework.item_state import attempts_spent
from ardoise.policy import access
from ardoise.policy.access import CourseContext, ItemContext
from ardoise.policy.exam_attendance import attend
from ardoise.policy.rules import Phase, attempts_left, phase
from ardoise.policy.staff_scope import names_of
from ardoise.policy.terms_loader import load_terms
from ardoise.runtime.background_tasks import Task
from ardoise.runtime.grading.answers import answer_stamp, unpack
from ardoise.runtime.site import Site
from ardoise.storage.models import WorkRow
from ardoise.storage.models.drafts import KeptDraftRow, KeptReason
from ardoise_graders.items.course import Mode


@dataclass(frozen=True)
class LateDraft:
    id: int
    item_id: str
    saved_at: datetime


@dataclass(frozen=True)
class LateDraftReview:
    """What staff need to know before they accept a text."""

    exam_end: datetime
    accepted_by: str | None
    obstacle: Wording | None


def late_drafts(site: Site, course_id: str, exam_id: str) -> dict[int, list[LateDraft]]:
    """By account id: the texts that are newer than the draft. It checks no right."""
    kept = KeptDraftRow
    query = (
        select(WorkRow.account_id, kept.id, WorkRow.item_id, kept.saved_at)
        .join_from(kept, WorkRow)
        .filter_by(course_id=course_id, assignment_id=exam_id)
        .where(kept.reason != KeptReason.REPLACED, kept.accepted_by.is_(None))
        .where(kept.answer.is_distinct_from(WorkRow.draft))
        .where(or_(WorkRow.draft_saved_at.is_(None), kept.saved_at >= WorkRow.draft_saved_at))
        .order_by(kept.id)
    )
    found: dict[int, list[LateDraft]] = {}
    with site.database.reading() as session:
        for account_id, draft_id, item_id, at in session.execute(query):
            found.setdefault(account_id, []).append(LateDraft(draft_id, item_id, at))
    return found


def review_late(site: Site, viewer: Account, draft_id: int) -> LateDraftReview | None:
    """None unless staff are looking at a text from an exam that its author has finished."""
    with site.database.reading() as session:
        row, context, author = enter_kept(site, session, viewer, draft_id)
        entry = (
            _at_exam_end(session, context, author, row.work) if context.member.is_staff else None
        )
        if entry is None:
            return None
        is_counted = row.accepted_by is not None and row.answer == row.work.draft
        names = names_of(session, [row.accepted_by]) if is_counted else {}
        return LateDraftReview(
            entry.now, next(iter(names.values()), None), _obstacle(session, entry, row)
        )


def accept_late(site: Site, viewer: Account, draft_id: int, seen: str) -> None:
    """Submits it as of the exam's end. `seen` is the stamp of the text that staff read.

    Raises `Declined`.
    """
    with site.database.writing() as session:
        row, context, author = enter_kept(site, session, viewer, draft_id)
        access.require_staff(context.member)
        entry = _at_exam_end(session, context, author, row.work)
        if entry is None:
            raise Declined(say("A draft can be accepted only once its author's exam is over."))
        if obstacle := _obstacle(session, entry, row):
            raise Declined(obstacle)
        if seen != answer_stamp(unpack(row.answer)):
            raise Declined(say("This draft has changed since you opened it. Read it again."))
        if row.answer == row.work.draft:
            return
        row.accepted_by, row.page = viewer.id, None
        keep_current_draft(session, row.work)
        set_draft(row.work, row.answer, entry.now)
        attend(session, entry, entry.assignment)
    site.tasks.wake(Task.COLLECT_EXAMS)


def _at_exam_end(
    session: Session, staff: CourseContext, author: Member, work: WorkRow
) -> ItemContext | None:
    course, exam = staff.course, staff.course.assignment(work.assignment_id)
    if exam is None:
        return None
    terms = load_terms(session, course, author.account.id)
    theirs = CourseContext(course, author, terms, staff.now)
    if work.item_id not in theirs.item_ids(exam):
        return None
    rules = theirs.rules_of(exam)
    if rules.mode is not Mode.EXAM or phase(rules, staff.now) is not Phase.CLOSED:
        return None
    return CourseContext(course, author, terms, rules.closes or staff.now).at(exam, work.item_id)


def _obstacle(session: Session, entry: ItemContext, row: KeptDraftRow) -> Wording | None:
    if row.parameters != row.work.parameters:
        return say("This draft answers other numbers than the student's, so it cannot count.")
    if attempts_left(entry.rules, attempts_spent(session, entry, row.work)) == 0:
        return say("The student has used all their attempts, so this draft cannot count.")
    return None
