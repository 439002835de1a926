"""A teacher's unpublished edits, laid over the live files. Each teacher has their own.

An edit remembers the live text that it started from. If a publication changes that file, the two
are joined when they touch different lines, and are otherwise in conflict until the teacher chooses.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath

from sqlalchemy import and_, delete, func, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.base.wording import Declined, say
from ardoise.policy.access import CourseContext
from ardoise.policy.courses import teachers_context
from ardoise.publishing.archive import MAX_FILES, MAX_UNPACKED_BYTES
from ardoise.publishing.editing.merging import merged
from ardoise.publishing.editing.paths import require_size, require_valid_path
from ardoise.publishing.live_files import FileChanges, digest_of, live_digests, live_file
from ardoise.runtime.site import Site
from ardoise.storage.models.courses import CourseFileRow, FileEditRow
from ardoise_graders.items.limits import ASSET_BYTES, TEXT_BYTES

MAX_FILE_BYTES = ASSET_BYTES


@dataclass(frozen=True)
class WorkingFile:
    path: str
    content: bytes | None
    """None if there is no such file."""
    live: bytes | None
    has_conflict: bool = False

    @property
    def stamp(self) -> str:
        """Give it back with a write, to say which text was seen."""
        return digest_of(self.content)

    @property
    def is_edited(self) -> bool:
        return self.content != self.live

    @property
    def is_text(self) -> bool:
        """Whether a page can show it, and save it back unharmed."""
        content = self.content or b""
        is_utf8 = content.decode(errors="replace").encode() == content
        return is_utf8 and b"\0" not in content and len(content) <= TEXT_BYTES

    @property
    def text(self) -> str:
        return (self.content or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")


class EditConflict(Declined):
    """A file is no longer as the page had it."""

    def __init__(self, file: WorkingFile) -> None:
        super().__init__(
            say("{name} has changed since you opened it, so nothing was saved.", name=file.path)
        )
        self.file = file


class WorkingCopy:
    """The course's files as one teacher has them, within one transaction."""

    def __init__(self, session: Session, context: CourseContext) -> None:
        self.session, self.context = session, context
        self.course_id = context.course.id
        self._owner = {"course_id": self.course_id, "account_id": context.member.account.id}

    def read(self, path: str) -> WorkingFile:
        return self._file(path, self._row(path))

    def edits(self) -> list[WorkingFile]:
        same_file = and_(
            CourseFileRow.course_id == FileEditRow.course_id, CourseFileRow.path == FileEditRow.path
        )
        own = select(FileEditRow).filter_by(**self._owner)
        rows = own.add_columns(CourseFileRow.content).outerjoin(CourseFileRow, same_file)
        files = (_laid_over(row, live) for row, live in self.session.execute(rows))
        return sorted((file for file in files if file.is_edited), key=lambda file: file.path)

    def edited_paths(self) -> dict[str, bool]:
        """Whether each still exists. It reads no content."""
        rows = select(FileEditRow.path, FileEditRow.content.is_not(None)).filter_by(**self._owner)
        return {path: bool(exists) for path, exists in self.session.execute(rows)}

    def paths(self) -> list[str]:
        files = dict.fromkeys(live_digests(self.session, self.course_id), True)
        return sorted(path for path, exists in (files | self.edited_paths()).items() if exists)

    def is_indexed(self) -> bool:
        """False until a course that an older release published is published again."""
        rows = select(CourseFileRow.path).filter_by(course_id=self.course_id)
        return bool(self.session.scalar(rows.where(CourseFileRow.item_id.is_not(None)).limit(1)))

    def write(self, files: FileChanges, seen: Mapping[str, str] | None = None) -> None:
        """`seen` has the stamps of the files that were read in an earlier transaction.

        Raises `EditConflict` or `Declined`.
        """
        for path, content in files.items():
            self._write(path, content, (seen or {}).get(path))
        self._require_room()

    def write_over(self, path: str, content: bytes, base: bytes) -> None:
        """An edit of `base`, a text that was live when the page opened and no longer is."""
        if row := self._row(path):
            raise EditConflict(self._file(path, row))
        self._check(path, content, is_new=live_file(self.session, self.course_id, path) is None)
        self._keep(path, content, base)
        self._require_room()

    def keep_mine(self, path: str, live_stamp: str) -> None:
        """Settles a conflict: this teacher's text is to replace the live one that they saw."""
        file = self.read(path)
        if digest_of(file.live) != live_stamp:
            raise EditConflict(file)
        if file.is_edited:
            self._keep(path, file.content, file.live)

    def discard(self, *paths: str) -> None:
        rows = delete(FileEditRow).filter_by(**self._owner)
        self.session.execute(rows.where(FileEditRow.path.in_(paths)))

    def _write(self, path: str, content: bytes | None, seen: str | None) -> None:
        row = self._row(path)
        file = self._file(path, row)
        has_seen_all = seen in (None, file.stamp) or content == file.content
        if not has_seen_all and not (row and seen == digest_of(row.content)):
            raise EditConflict(file)
        if content is not None:
            self._check(path, content, is_new=file.content is None)
        base = row.base if row and (file.has_conflict or not has_seen_all) else file.live
        if content in (base, file.live):
            self.discard(path)
        else:
            self._keep(path, content, base)

    def _keep(self, path: str, content: bytes | None, base: bytes | None) -> None:
        row = FileEditRow(**self._owner, path=path, saved_at=self.context.now, content=content)
        row.base, row.base_digest = base, digest_of(base)
        self.session.merge(row)
        self.session.flush()

    def _row(self, path: str) -> FileEditRow | None:
        return self.session.scalar(select(FileEditRow).filter_by(**self._owner, path=path))

    def _file(self, path: str, row: FileEditRow | None) -> WorkingFile:
        live = live_file(self.session, self.course_id, path)
        return _laid_over(row, live) if row else WorkingFile(path, live, live)

    def _check(self, path: str, content: bytes, *, is_new: bool) -> None:
        require_size(path, content, MAX_FILE_BYTES)
        if not is_new:
            return
        require_valid_path(path)
        folders = [str(folder) for folder in PurePosixPath(path).parents[:-1]]
        if any(self.read(each).content is not None for each in folders) or self._is_folder(path):
            raise Declined(say("{name} is already taken. Choose another name.", name=path))

    def _is_folder(self, path: str) -> bool:
        live = select(CourseFileRow.path).filter_by(course_id=self.course_id)
        edited = select(FileEditRow.path).filter_by(**self._owner)
        inside = live.where(CourseFileRow.path.startswith(f"{path}/", autoescape=True)).union(
            edited.where(FileEditRow.path.startswith(f"{path}/", autoescape=True))
        )
        return any(self.read(each).content is not None for each in self.session.scalars(inside))

    def _require_room(self) -> None:
        sizes = select(func.count(), func.sum(func.length(FileEditRow.content)))
        count, size = self.session.execute(sizes.filter_by(**self._owner)).one()
        if count > MAX_FILES or (size or 0) > MAX_UNPACKED_BYTES:
            cause = say(
                "Unpublished edits take at most {files} files and {size} MB. "
                "Publish or discard some first.",
                files=MAX_FILES,
                size=MAX_UNPACKED_BYTES // 10**6,
            )
            raise Declined(cause)


def _laid_over(row: FileEditRow, live: bytes | None) -> WorkingFile:
    if row.base_digest == digest_of(live) or row.content == live:
        return WorkingFile(row.path, row.content, live)
    joined = merged(row.base, row.content, live)
    return WorkingFile(row.path, row.content if joined is None else joined, live, joined is None)


@contextmanager
def reading_files(site: Site, viewer: Account, course_id: str) -> Iterator[WorkingCopy]:
    """For the course's teachers only, since files hold the keys."""
    with site.database.reading() as session:
        yield WorkingCopy(session, teachers_context(site, session, viewer, course_id))


@contextmanager
def editing_files(site: Site, viewer: Account, course_id: str) -> Iterator[WorkingCopy]:
    """All of its writes are kept, or none. Compile nothing inside it."""
    with site.database.writing(account_id=viewer.id) as session:
        yield WorkingCopy(session, teachers_context(site, session, viewer, course_id))
