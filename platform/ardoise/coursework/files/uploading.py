"""Stores files that have fully arrived, before the draft or the submission that lists them."""

from collections.abc import Mapping
from datetime import timedelta
from functools import partial
from typing import IO, Any

from sqlalchemy import CompoundSelect, delete, func, select, union_all
from sqlalchemy.orm import Session

from ardoise.base.errors import Refusal, Refused
from ardoise.coursework.files.stored import CHUNK_BYTES, held_sizes
from ardoise.coursework.item_state import answer_refusal, attempts_spent
from ardoise.coursework.team_work import require_same_team
from ardoise.coursework.work import begin_work, read_work_copy
from ardoise.policy.access import ItemContext
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.site import Site
from ardoise.storage.models import SubmissionRow, WorkRow
from ardoise.storage.models.drafts import KeptDraftRow
from ardoise.storage.models.uploads import UploadChunkRow, UploadRow
from ardoise_graders.items.course import Mode
from ardoise_graders.kinds.file import FileQuestion
from ardoise_graders.kinds.file_list import ListedFile, listed_files, not_received, over_quota
from ardoise_graders.question import Answer, Unreadable

QUOTA_IN_ANSWERS = 10
SMALLEST_QUOTA = 100_000_000
SMALLEST_CHARGE = 50_000
"""What a tiny file counts for, so that the quota bounds the number of files too."""
_UNLISTED_STAYS = timedelta(hours=1)
"""Another request may be about to list it."""


def quota_of(question: FileQuestion) -> int:
    """In bytes, for all the files of one work."""
    return max(SMALLEST_QUOTA, QUOTA_IN_ANSWERS * question.max_bytes)


def missing_files(site: Site, entry: ItemContext, answer: Answer) -> list[ListedFile]:
    with site.database.reading() as session:
        work = read_work_copy(session, entry)
        held = held_sizes(session, work.id) if work else {}
    return [file for file in listed_files(answer) if held.get(file.sha256) != file.size]


def store_files(
    site: Site,
    entry: ItemContext,
    question: FileQuestion,
    answer: Answer,
    contents: Mapping[str, IO[bytes]],
    *,
    is_draft: bool,
) -> None:
    """`answer` and `contents` are from `FileQuestion.with_files`. A file is stored only once.

    Raises `Refused` or `Unreadable`, unless there is nothing new to store.
    """
    missing = {file.sha256: file for file in missing_files(site, entry, answer)}
    if not missing:
        return
    if unsent := [file for checksum, file in missing.items() if checksum not in contents]:
        raise Unreadable(not_received(unsent[0]))
    sizes = {checksum: contents[checksum].seek(0, 2) for checksum in missing}
    with site.database.writing(account_id=entry.holder_id) as session:
        require_same_team(session, entry)
        work = read_work_copy(session, entry) or begin_work(site, session, entry)[0]
        _check_rules(session, entry, work, is_draft)
        _make_room(session, entry, work.id, answer, sizes, quota_of(question))
        for checksum, size in sizes.items():
            key = {"work_id": work.id, "sha256": checksum}
            row = session.get(UploadRow, key) or UploadRow(**key, size=size, is_whole=False)
            row.sent_at = entry.now
            session.add(row)
        work_id = work.id
    for checksum, file in missing.items():
        _write(site, entry, work_id, file, contents[checksum])


def _check_rules(session: Session, entry: ItemContext, work: WorkRow, is_draft: bool) -> None:
    reason = answer_refusal(entry, attempts_spent(session, entry, work), entry.now)
    # An exam keeps a late draft, which staff may accept.
    is_kept = is_draft and reason is Refusal.CLOSED and entry.rules.mode is Mode.EXAM
    if reason and not is_kept:
        raise Refused(reason)


def _make_room(
    session: Session,
    entry: ItemContext,
    work_id: int,
    answer: Answer,
    new: Mapping[str, int],
    quota: int,
) -> None:
    """Deletes the files that nothing lists any more."""
    rows = session.scalars(select(UploadRow).filter_by(work_id=work_id)).all()
    listed = _listed_checksums(session, work_id) | {file.sha256 for file in listed_files(answer)}
    sizes = {row.sha256: row.size for row in rows} | dict(new)
    charges = {checksum: max(size, SMALLEST_CHARGE) for checksum, size in sizes.items()}
    if (needed := sum(charges.get(checksum, 0) for checksum in listed)) > quota:
        raise Unreadable(over_quota(needed, quota))
    is_full = sum(charges.values()) > quota
    for row in rows:
        if row.sha256 not in listed and (is_full or row.sent_at < entry.now - _UNLISTED_STAYS):
            session.execute(delete(UploadChunkRow).filter_by(work_id=work_id, sha256=row.sha256))
            session.delete(row)


def _listed_checksums(session: Session, work_id: int) -> set[str]:
    answers: CompoundSelect[Any] = union_all(
        select(SubmissionRow.answer).filter_by(work_id=work_id),
        select(KeptDraftRow.answer).filter_by(work_id=work_id),
        select(WorkRow.draft).filter_by(id=work_id).where(WorkRow.draft.is_not(None)),
    )
    return {file.sha256 for each in session.scalars(answers) for file in listed_files(unpack(each))}


def _write(
    site: Site, entry: ItemContext, work_id: int, file: ListedFile, content: IO[bytes]
) -> None:
    """It goes on from where an interrupted request stopped, or beside a request sent twice."""
    key = {"work_id": work_id, "sha256": file.sha256}
    count = select(func.count()).select_from(UploadChunkRow).filter_by(**key)
    content.seek(0)
    for number, chunk in enumerate(iter(partial(content.read, CHUNK_BYTES), b"")):
        with site.database.writing(account_id=entry.holder_id) as session:
            row, stored = session.get(UploadRow, key), session.scalars(count).one()
            if row is None or stored < number:
                raise Unreadable(not_received(file))
            if stored == number:
                session.add(UploadChunkRow(**key, number=number, content=chunk))
            if (number + 1) * CHUNK_BYTES >= row.size:
                row.is_whole = True
