"""The path of an answer, from top to bottom.

1. Receive it: find who sends it, and for which item.
2. Check it: against the rules, then that it can be read.
3. Store it, which spends an attempt and schedules its grading.
4. Wait a moment while `runtime.grading.grader` grades it and stores the result. A number or
   a choice has been graded in step 2, and stored with its result.
5. Show what its author may see of that result.

No step writes a mark: `policy.marks.calculation` computes it from results whenever it is read.
"""

import logging
from dataclasses import dataclass
from datetime import datetime
from time import sleep

from sqlalchemy import bindparam, insert, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.accounts.tokens import digest
from ardoise.base.errors import Refusal, Refused
from ardoise.coursework.files.stored import require_held
from ardoise.coursework.history import Submission, view_just_sent, view_submission
from ardoise.coursework.item_state import answer_refusal, attempts_spent
from ardoise.coursework.repeats import repeated_submission
from ardoise.coursework.team_work import carried_attempts, note_sender, require_same_team
from ardoise.coursework.work import (
    id_mask_for,
    live_variant,
    read_work_copy,
    save_answer_as_draft,
    variant_stamp,
)
from ardoise.policy import access
from ardoise.policy.access import CourseContext, ItemContext
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading import attempts
from ardoise.runtime.grading.answers import pack, unpack
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise.storage.statements import execute, new_id
from ardoise_graders.base.results import Result
from ardoise_graders.items.version import Variant
from ardoise_graders.question import Answer, Unreadable

logger = logging.getLogger(__name__)

WAIT_SECONDS = 1.0
EXAM_PAUSE_SECONDS = 0.2
EXAM_CODE_PAUSE_SECONDS = 1.0
"""Long enough to tell its author that code does not compile."""

_SENT_WITH_KEY = select(SubmissionRow.id).filter_by(
    account_id=bindparam("account_id"), idempotency_key=bindparam("key")
)
_APPEND = insert(SubmissionRow)


@dataclass(frozen=True)
class NewSubmission:
    entry: ItemContext
    row: SubmissionRow
    result: ResultRow | None
    """If it was stored with it."""


def submit(
    site: Site,
    viewer: Account,
    place: ItemRef,
    answer: Answer,
    *,
    idempotency_key: str | None = None,
    stamp: str | None = None,
    received_at: datetime | None = None,
    wait_seconds: float | None = None,
) -> Submission:
    """Stores the answer, which also becomes the draft, and waits a second for its result.

    After that its state is `PENDING`: ask `view_submission` again. A key that the viewer has
    used before returns that first submission. `stamp` is the `ItemState.stamp` of their page,
    which has saved the draft itself.
    A page gets a new key when it is reloaded, so from one, the latest answer counts once too.
    A request that had to wait gives `received_at`: the rules, and that second, go by it.

    Nothing is stored or spent when this raises: `Refused`, `NotFound`, `OversizedAnswer`, or
    `Unreadable`, whose `message` is for the student. Code that does not compile is found out
    only in the sandbox, so it comes back stored, as `INVALID`, and spends nothing either.
    """
    received_at = received_at or site.clock()
    submission_id, new = receive(site, viewer, place, answer, idempotency_key, stamp, received_at)
    if new is None:
        first = view_submission(site, viewer, submission_id)
        pause = _exam_pause(first.context, first.place, first.version.kind)
        _wait_for_result(site, submission_id, received_at, pause, wait_seconds)
        return view_submission(site, viewer, submission_id)
    pause = _exam_pause(new.entry, place, new.entry.item.kind)
    result = new.result
    if pause or result is None:
        result = _wait_for_result(site, submission_id, received_at, pause, wait_seconds)
    return view_just_sent(site, new.entry, new.row, result)


def receive(
    site: Site,
    viewer: Account,
    place: ItemRef,
    answer: Answer,
    idempotency_key: str | None,
    stamp: str | None = None,
    received_at: datetime | None = None,
) -> tuple[int, NewSubmission | None]:
    """Steps 1 to 3. Returns the submission's id, and what was stored unless it was sent before."""
    key = digest(idempotency_key) if idempotency_key else None
    with site.database.reading() as session:
        if submission_id := _sent_before(session, viewer.id, key):
            return submission_id, None
        entry = access.enter_item(site, session, viewer, place, received_at)
        if entry.team and key:
            # Stored under the team's account, where two members may well choose the same key.
            key = digest(f"{viewer.id} {key}")
            if submission_id := _sent_before(session, entry.holder_id, key):
                return submission_id, None
        work = read_work_copy(session, entry)
        spent = attempts_spent(session, entry, work) if work and entry.rules.attempts else 0
    packed = pack(answer)
    variant, result = _check(site, entry, work, spent, packed, stamp)
    return _store(site, entry, variant, packed, result, key, is_from_page=stamp is not None)


def _check(
    site: Site, entry: ItemContext, work: WorkRow | None, spent: int, packed: str, stamp: str | None
) -> tuple[Variant, Result | None]:
    """Step 2. Returns the variant that the answer is for, and its result if that is instant."""
    _, variant = live_variant(site, entry, work)
    if stamp is not None:
        id_mask = id_mask_for(site, entry.member.account.id, entry.place, variant)
        if stamp != variant_stamp(id_mask):
            raise Refused(Refusal.VARIANT_CHANGED)
    # A refusal matters more than a typing mistake. `_store` raises it, under the write lock.
    if answer_refusal(entry, spent, entry.now) is None:
        answer = unpack(packed)
        if result := site.grader.grade_at_once(variant.question, answer):
            return variant, result
        try:
            variant.question.read(answer)
        except Unreadable:
            raise
        except Exception:
            # Our fault, so the answer is stored all the same, with its time of receipt.
            logger.exception("Reading an answer failed")
    return variant, None


def _store(
    site: Site,
    entry: ItemContext,
    variant: Variant,
    packed: str,
    result: Result | None,
    key: str | None,
    *,
    is_from_page: bool,
) -> tuple[int, NewSubmission | None]:
    """Step 3, in one transaction. It checks again, as another request may have come first."""
    with site.database.writing(account_id=entry.holder_id) as session:
        if submission_id := _sent_before(session, entry.holder_id, key):
            return submission_id, None
        require_same_team(session, entry)
        work, index = save_answer_as_draft(site, session, entry, packed, is_saved=is_from_page)
        if is_from_page and (same := repeated_submission(session, entry, work.id, index, packed)):
            return same, None
        spent = attempts_spent(session, entry, work) if entry.rules.attempts else 0
        if reason := answer_refusal(entry, spent, entry.now):
            raise Refused(reason)
        if entry.item.kind == "file":
            require_held(session, work.id, unpack(packed))
        if work.parameters != variant.parameters:
            raise Refused(Refusal.VARIANT_CHANGED)
        limit = entry.rules.attempts
        values = {
            "work_id": work.id,
            "account_id": entry.holder_id,
            "idempotency_key": key,
            "version_id": entry.item.version_id,
            "variant_index": index,
            "attempts_allowed": limit and limit - carried_attempts(session, entry),
            "received_at": entry.now,
            "answer": packed,
            "is_collected": False,
        }
        submission = SubmissionRow.copy_of(id=new_id(session, _APPEND, values), **values)
        if not attempts.hold(session, submission):
            raise Refused(Refusal.NO_ATTEMPTS)
        note_sender(session, entry, submission.id)
        stored = site.grader.store_with(session, submission, result) if result else None
        if stored is None:
            site.grader.schedule(session, submission)
    logger.info("Stored as submission %d", submission.id)
    return submission.id, NewSubmission(entry, submission, stored)


def _wait_for_result(
    site: Site, submission_id: int, received_at: datetime, pause: float | None, limit: float | None
) -> ResultRow | None:
    """Step 4. Past capacity, nothing is left of the wait, and threads store the next answers."""
    waited = (site.clock() - received_at).total_seconds()
    if limit is not None:
        return site.grader.wait_for(submission_id, limit)
    if pause:
        sleep(max(0, pause - waited))
        return None
    return site.grader.wait_for(submission_id, max(0, WAIT_SECONDS - waited))


def _exam_pause(context: CourseContext, place: ItemRef, kind: str) -> float | None:
    """A fixed wait while scores are withheld, since the grading time could reveal the score."""
    if context.sees_scores(context.course.assignment(place.assignment_id)):
        return None
    return EXAM_CODE_PAUSE_SECONDS if kind == "code" else EXAM_PAUSE_SECONDS


def _sent_before(session: Session, holder_id: int, key: str | None) -> int | None:
    return execute(session, _SENT_WITH_KEY, account_id=holder_id, key=key).scalar() if key else None
