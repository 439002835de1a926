"""The zip of an assignment's answers, or of an exercise's: one folder for each student."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member, name_key, students_in
from ardoise.base.errors import CannotProceed, NotFound
from ardoise.base.spreadsheet import Value, to_csv
from ardoise.coursework.files.stored import files_of
from ardoise.policy.courses import published_course
from ardoise.policy.marks.inputs import Fact
from ardoise.runtime.course import Course, ItemRef
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.site import Site
from ardoise.storage.models import SubmissionRow
from ardoise.teaching.answers.answer_files import AnswerFile, answer_files, handed_file
from ardoise.teaching.answers.file_names import UniquePaths, safe_name
from ardoise.teaching.answers.handed_in import HandedIn, handed_in
from ardoise.teaching.insight.scope import open_scope
from ardoise_graders.base.names import composed
from ardoise_graders.items.course import Assignment

INDEX = "index.csv"
_HEADING = "file login name number group team exercise attempt received score".split()


@dataclass(frozen=True)
class Archive:
    """What goes in the zip. It holds no answer: those are read one by one, as it is written."""

    name: str
    zone: ZoneInfo
    work: Sequence[HandedIn]


def staff_archive(site: Site, viewer: Account, place: ItemRef, group: str = "") -> Archive:
    """With no item's id, the whole assignment. An assistant gets their own students."""
    with site.database.reading() as session:
        scope = open_scope(site, session, viewer, place.course_id, group)
        assignment = scope.context.published(place.assignment_id)
        if place.item_id and place.item_id not in assignment.items:
            raise NotFound
        students = list(scope.students.values())
        return _archive(session, scope.context.course, assignment, place.item_id, students)


def whole_archive(site: Site, place: ItemRef) -> Archive:
    """For a command."""
    with site.database.reading() as session:
        course = published_course(site, session, place.course_id)
        known = {each.id: each for each in course.outline.assignments}
        assignment, item_id = known.get(composed(place.assignment_id)), composed(place.item_id)
        if assignment is None:
            raise CannotProceed(
                f"{course.id} has no assignment {place.assignment_id!r}. "
                f"It has: {', '.join(known)}."
            )
        if item_id and item_id not in assignment.items:
            raise CannotProceed(
                f"{assignment.id} has no exercise {item_id!r}. "
                f"It has: {', '.join(assignment.items)}."
            )
        students = students_in(session, course.id)
        return _archive(session, course, assignment, item_id, students)


def _archive(
    session: Session, course: Course, assignment: Assignment, item_id: str, students: list[Member]
) -> Archive:
    work = list(handed_in(session, course, assignment, sorted(students, key=name_key), item_id))
    name = "-".join(map(safe_name, filter(None, (course.id, assignment.id, item_id))))
    return Archive(f"{name}.zip", ZoneInfo(course.outline.timezone), work)


class _Pipe(io.RawIOBase):
    """`zipfile` writes straight on, with no going back, to a file that cannot seek."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._written += data
        return len(data)

    def drain(self) -> bytes:
        written, self._written = bytes(self._written), bytearray()
        return written


def zip_chunks(site: Site, archive: Archive, *, with_attempts: bool = False) -> Iterator[bytes]:
    """No transaction stays open while a slow reader takes a chunk."""
    pipe, paths = _Pipe(), UniquePaths()
    index: list[Sequence[Value]] = [_HEADING]
    with ZipFile(pipe, "w") as zipped:
        for stem, work, number, sent in _entries(archive, paths, with_attempts):
            at = sent.received_at.astimezone(archive.zone)
            for file in _files_of(site, sent.submission_id):
                path = paths.take(stem + file.suffix, file.extension)
                zipped.writestr(_entry(path, at), file.content)
                index.append(_index_row(path, work, number, sent, at))
                yield pipe.drain()
        now = site.clock().astimezone(archive.zone)
        zipped.writestr(_entry(INDEX, now), to_csv(index).encode("utf-8-sig"))
    yield pipe.drain()


def _entries(
    archive: Archive, paths: UniquePaths, with_attempts: bool
) -> Iterator[tuple[str, HandedIn, int, Fact]]:
    folders: dict[int, str] = {}
    for work in archive.work:
        student, item = work.student, safe_name(work.item_id)
        if student.account.id not in folders:
            name = safe_name(f"{student.family_name} {student.given_name}")
            folders[student.account.id] = paths.take(f"{name}_{safe_name(student.account.login)}")
        folder = folders[student.account.id]
        for number, sent in enumerate(work.attempts, start=1):
            if sent.submission_id == work.final.submission_id:
                yield f"{folder}/{item}", work, number, sent
            elif with_attempts:
                yield f"{folder}/other-attempts/{item}-{number}", work, number, sent


def _files_of(site: Site, submission_id: int) -> list[AnswerFile]:
    with site.database.reading() as session:
        row = session.get(SubmissionRow, submission_id)
        if row is None:  # Its author has just been erased.
            return []
        version_id, variant, answer = row.version_id, row.variant_index, unpack(row.answer)
        if handed := [handed_file(*each) for each in files_of(session, row.work_id, answer)]:
            return handed
    question = site.course_cache.version(version_id).variants[variant].question
    return list(answer_files(question, answer))


def _entry(path: str, at: datetime) -> ZipInfo:
    entry = ZipInfo(path, at.timetuple()[:6])
    entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o100644 << 16
    return entry


def _index_row(path: str, work: HandedIn, number: int, sent: Fact, at: datetime) -> list[Value]:
    student = work.student
    who = [student.account.login, student.account.name, student.number, ", ".join(student.groups)]
    who.append(str(work.team_number or ""))
    score = None if sent.score is None else Decimal(f"{round(sent.score, 4):g}")
    return [path, *who, work.item_id, str(number), at.isoformat(timespec="seconds"), score]
