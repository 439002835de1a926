"""The bytes behind an answer's list of files. Whoever calls has checked who may see that answer."""

from collections.abc import Iterator

from sqlalchemy import delete, insert, literal, select
from sqlalchemy.orm import Session

from ardoise.storage.models import Base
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


def copy_files(session: Session, from_work_id: int, to_work_id: int, answer: Answer) -> None:
    """For a draft that is copied to other work. The bytes stay within the database."""
    if not (checksums := {file.sha256 for file in listed_files(answer)}):
        return
    checksums &= held_sizes(session, from_work_id).keys() - held_sizes(session, to_work_id).keys()
    tables = [Base.metadata.tables[row.__tablename__] for row in (UploadRow, UploadChunkRow)]
    for table in reversed(tables):
        unfinished = delete(table).filter_by(work_id=to_work_id)
        session.execute(unfinished.where(table.c.sha256.in_(checksums)))
    for table in tables:
        columns = (literal(to_work_id) if each is table.c.work_id else each for each in table.c)
        rows = select(*columns).where(
            table.c.work_id == from_work_id, table.c.sha256.in_(checksums)
        )
        session.execute(insert(table).from_select(list(table.c), rows))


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
