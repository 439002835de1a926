"""Compares an answer or a draft with the answer last submitted."""

from sqlalchemy import bindparam, or_, select
from sqlalchemy.orm import Session

from ardoise.coursework.exams.saved_answers import holds_an_answer
from ardoise.policy.access import CourseContext, ItemContext
from ardoise.runtime.grading.answers import same_answer, unpack
from ardoise.runtime.grading.results import is_latest_result
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise.storage.statements import execute, parameters
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Assignment

_LATEST_READABLE = (
    select(SubmissionRow.answer)
    .outerjoin(ResultRow, is_latest_result())
    .where(or_(ResultRow.status.is_(None), ResultRow.status != Status.INVALID))
    .order_by(SubmissionRow.id.desc())
    .limit(1)
)
_LATEST_OF_WORK = _LATEST_READABLE.add_columns(
    SubmissionRow.id, SubmissionRow.version_id, SubmissionRow.variant_index, ResultRow.status
).where(SubmissionRow.work_id == bindparam("work_id"))
_DRAFTS_AND_LATEST = select(
    WorkRow.item_id,
    WorkRow.draft,
    _LATEST_READABLE.where(SubmissionRow.work_id == WorkRow.id).scalar_subquery(),
).filter_by(**parameters("course_id", "account_id", "assignment_id"))


def repeated_submission(
    session: Session, entry: ItemContext, work_id: int, variant_index: int, packed: str
) -> int | None:
    """The id of the latest readable submission, if grading this answer would only repeat it."""
    latest = session.execute(_LATEST_OF_WORK, {"work_id": work_id}).first()
    if latest is None:
        return None
    # After a grading error, resending asks for a new grading. An exam must not reveal one.
    if latest.status is Status.ERROR and entry.sees_scores(entry.assignment):
        return None
    if (latest.version_id, latest.variant_index) != (entry.item.version_id, variant_index):
        return None
    return int(latest.id) if same_answer(unpack(latest.answer), unpack(packed)) else None


def unsent_items(site: Site, context: CourseContext, assignment: Assignment) -> set[str]:
    """The ids of the items whose draft is not the person's latest readable submission."""
    holder_id = context.terms.teams.holder(context.member.account.id, assignment.id)
    own = {"course_id": context.course.id, "assignment_id": assignment.id}
    with site.database.reading() as session:
        rows = execute(session, _DRAFTS_AND_LATEST, account_id=holder_id, **own)
    item_ids = set(context.item_ids(assignment))
    return {
        item_id
        for item_id, draft, sent in rows
        if draft
        and item_id in item_ids
        and not (sent and same_answer(unpack(draft), unpack(sent)))
        and holds_an_answer(
            site.course_cache.version(context.course.items[item_id].version_id), unpack(draft)
        )
    }
