"""What staff should know after a publication, which never regrades."""

from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import IS_ENROLLED
from ardoise.assignments.work import variant_index
from ardoise.catalog.course import Course
from ardoise.catalog.effects import students
from ardoise.models import AttemptRow, EnrolmentRow, Role, SubmissionRow, WorkRow
from ardoise.submissions.answers import unpack
from ardoise_graders.items.version import Version
from ardoise_graders.kinds.base import Unreadable


def notices(session: Session, old: Course, versions: Mapping[str, Version]) -> Iterator[str]:
    for item_id, version in sorted(versions.items()):
        if item_id in old.items and old.items[item_id].version_id != version.id:
            yield from _edited_item(version, _answers(session, old.id, item_id))


def _edited_item(version: Version, answers: Sequence[tuple[WorkRow, SubmissionRow]]) -> list[str]:
    if not answers:
        return []
    count = students(len({work.account_id for work, _ in answers}))
    lines = [f"{version.item_id} changed after {count} answered it. Their results stand."]
    if misfits := [str(sent.id) for work, sent in answers if not _fits(version, work, sent)]:
        lines.append(f"{version.item_id}: submissions that no longer fit it: {', '.join(misfits)}.")
    return lines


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
    is_a_student = and_(
        EnrolmentRow.course_id == WorkRow.course_id,
        EnrolmentRow.account_id == WorkRow.account_id,
        EnrolmentRow.role == Role.STUDENT,
        IS_ENROLLED,
    )
    readable = (
        select(WorkRow, SubmissionRow)
        .join_from(WorkRow, SubmissionRow)
        .join(AttemptRow, AttemptRow.submission_id == SubmissionRow.id)
        .join(EnrolmentRow, is_a_student)
        .where(WorkRow.course_id == course_id, WorkRow.item_id == item_id)
        .order_by(SubmissionRow.id)
    )
    return [(work, submission) for work, submission in session.execute(readable)]
