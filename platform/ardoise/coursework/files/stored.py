"""The bytes behind an answer's list of files. Whoever calls has checked who may see that answer."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.storage.models.uploads import UploadChunkRow, UploadRow
from ardoise_graders.kinds.file_list import listed_files, not_received
from ardoise_graders.question import Answer, Unreadable

CHUNK_BYTES = 500_000


def held_sizes(session: Session, work_id: int) -> dict[str, int]:
    """Of the work's whole files, by checksum."""
    query = select(UploadRow.sha256, UploadRow.size).filter_by(work_id=work_id, is_whole=True)
    return {row.sha256: row.size for row in session.execute(query)}


def require_held(session: Session, work_id: int, answer: Answer) -> None:
    """Raises `Unreadable`: nobody hands in a file by naming its checksum."""
    held = held_sizes(session, work_id)
    for file in listed_files(answer):
        if held.get(file.sha256) != file.size:
            raise Unreadable(not_received(file))


def read_chunk(session: Session, work_id: int, sha256: str, number: int) -> bytes | None:
    key = {"work_id": work_id, "sha256": sha256, "number": number}
    return session.scalar(select(UploadChunkRow.content).filter_by(**key))


def read_content(session: Session, work_id: int, sha256: str) -> bytes:
    chunks = select(UploadChunkRow.content).filter_by(work_id=work_id, sha256=sha256)
    return b"".join(session.scalars(chunks.order_by(UploadChunkRow.number)))


def files_of(session: Session, work_id: int, answer: Answer) -> Iterator[tuple[str, bytes]]:
    """Names and contents. An answer of another kind has none."""
    for file in listed_files(answer):
        yield file.name, read_content(session, work_id, file.sha256)
