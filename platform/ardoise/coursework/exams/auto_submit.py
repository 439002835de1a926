"""When a student's exam ends, the server turns their drafts into submissions.

If a save was in time but is stored after that, the sitting is collected again.
"""

import logging
from itertools import islice

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import find_member
from ardoise.base.errors import StorageUnavailable
from ardoise.coursework.drafts.shown import version_with
from ardoise.coursework.exams.due_sittings import due_sittings, has_rung
from ardoise.coursework.exams.saved_answers import holds_an_answer
from ardoise.coursework.item_state import attempts_spent
from ardoise.coursework.work import assignment_work
from ardoise.policy.access import CourseContext, ItemContext
from ardoise.policy.rules import attempts_left
from ardoise.policy.terms_loader import load_terms
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.site import Site
from ardoise.storage.models import SubmissionRow, WorkRow
from ardoise.storage.models.deadlines import SittingRow

logger = logging.getLogger(__name__)

SITTINGS_AT_ONCE = 200


def collect_exams(site: Site) -> bool:
    """Returns whether more are due. Each sitting is one transaction, and so is collected once."""
    with site.database.reading() as session:
        due = list(islice(due_sittings(site, session), SITTINGS_AT_ONCE))
    failures = 0
    for sitting_id, account_id in due:
        try:
            with site.database.writing(account_id=account_id) as session:
                _collect(site, session, sitting_id)
        except StorageUnavailable:
            raise
        except Exception:
            # A fault in one sitting must not hold up the room.
            logger.exception("Sitting %d is left for the next look", sitting_id)
            failures += 1
    return len(due) == SITTINGS_AT_ONCE > failures


def _collect(site: Site, session: Session, sitting_id: int) -> None:
    """It looks again, since time may have been added, or another server may have been first."""
    sitting = session.get(SittingRow, sitting_id)
    if sitting is None or sitting.collected_at:
        return
    course = site.course_cache.course(session, sitting.course_id)
    member = find_member(session, sitting.course_id, sitting.account_id, with_withdrawn=True)
    exam = course.assignment(sitting.assignment_id) if course else None
    if not (course and member and exam):
        return
    context = CourseContext(
        course, member, load_terms(session, course, sitting.account_id), site.clock()
    )
    if not has_rung(context.terms, member, exam, context.now):
        return
    for work in assignment_work(session, context, exam).values():
        if work.item_id in context.item_ids(exam):
            _submit_draft(site, session, context.at(exam, work.item_id), work)
    sitting.collected_at = context.now


def _submit_draft(site: Site, session: Session, entry: ItemContext, work: WorkRow) -> None:
    """An unreadable draft is stored too, but does not replace an earlier answer."""
    latest = (
        select(SubmissionRow.answer).filter_by(work_id=work.id).order_by(SubmissionRow.id.desc())
    )
    if work.draft is None or work.draft == session.scalar(latest.limit(1)):
        return
    if attempts_left(entry.rules, attempts_spent(session, entry, work)) == 0:
        return
    version, index = version_with(site, session, work, work.parameters)
    if not holds_an_answer(version, unpack(work.draft)):
        return
    submission = SubmissionRow(
        work_id=work.id,
        account_id=work.account_id,
        version_id=version.id,
        variant_index=index,
        received_at=work.draft_saved_at,
        answer=work.draft,
        is_collected=True,
    )
    session.add(submission)
    session.flush()
    site.grader.schedule(session, submission)
