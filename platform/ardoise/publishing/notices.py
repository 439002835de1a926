"""What staff should know of a publication, which never regrades."""

from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import IS_ENROLLED
from ardoise.base.wording import Wording, ngettext, say
from ardoise.coursework.work import variant_index
from ardoise.runtime.course import Course
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.grading.results import is_latest_result
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise.teaching.regrading.scope import is_a_students
from ardoise_graders.base.results import Status
from ardoise_graders.items.version import Version
from ardoise_graders.question import Unreadable


def notices(session: Session, old: Course, versions: Mapping[str, Version]) -> Iterator[Wording]:
    """For each item that changes after it was answered."""
    for item_id, version in sorted(versions.items()):
        if item_id in old.items and old.items[item_id].version_id != version.id:
            yield from _edited_item(version, _answers(session, old.id, item_id))


def _edited_item(
    version: Version, answers: Sequence[tuple[WorkRow, SubmissionRow]]
) -> Iterator[Wording]:
    if answers:
        yield ngettext(
            "{item} changed after {count} student answered it. Their results stand.",
            "{item} changed after {count} students answered it. Their results stand.",
            len({work.account_id for work, _ in answers}),
            item=version.item_id,
        )
    if ids := tuple(sent.id for work, sent in answers if not _fits(version, work, sent)):
        yield say(
            "{item}: submissions that no longer fit it: {ids}.", item=version.item_id, ids=ids
        )


def _fits(version: Version, work: WorkRow, submission: SubmissionRow) -> bool:
    index = variant_index(work, version.variants)
    if index is None:
        return False
    try:
        version.variants[index].question.read(unpack(submission.answer))
    except Unreadable:
        return False
    return True


def _answers(session: Session, course_id: str, item_id: str) -> list[tuple[WorkRow, SubmissionRow]]:
    readable = (
        select(WorkRow, SubmissionRow)
        .join_from(WorkRow, SubmissionRow)
        .outerjoin(ResultRow, is_latest_result())
        .where(is_a_students(IS_ENROLLED))
        .where(WorkRow.course_id == course_id, WorkRow.item_id == item_id)
        .where(or_(ResultRow.status.is_(None), ResultRow.status != Status.INVALID))
        .order_by(SubmissionRow.id)
    )
    return [(work, submission) for work, submission in session.execute(readable)]
