"""What `publish` stores. Publications and versions are never edited."""

from datetime import datetime

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base


class CourseRow(Base):
    __tablename__ = "courses"

    id: Mapped[str] = mapped_column(primary_key=True)


class PublicationRow(Base):
    """A course's outline and rules as published once. Its latest is the live one."""

    __tablename__ = "publications"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), index=True)
    outline: Mapped[str] = mapped_column(Text)
    published_at: Mapped[datetime]
    base_id: Mapped[int | None]
    """The last publication that lists every item. If set, this one lists only the items that it
    adds or changes, and its outline is empty while no publication since has changed it."""


class VersionRow(Base):
    __tablename__ = "versions"

    id: Mapped[str] = mapped_column(primary_key=True)
    # Repeated from the content, so that lists and marks never unpack it.
    kind: Mapped[str]
    title: Mapped[str]
    points: Mapped[str]
    """A decimal, as text: SQLite would round a number."""
    takes_answers: Mapped[bool]
    content: Mapped[bytes] = mapped_column(deferred=True)


class PublishedItemRow(Base):
    __tablename__ = "published_items"

    publication_id: Mapped[int] = mapped_column(ForeignKey("publications.id"), primary_key=True)
    item_id: Mapped[str] = mapped_column(primary_key=True)
    version_id: Mapped[str] = mapped_column(ForeignKey("versions.id"), index=True)


class CourseFileRow(Base):
    """A file of the live publication."""

    __tablename__ = "course_files"

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    path: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str]
    item_id: Mapped[str | None]
    """Set for an item's Markdown, like the next two, unless an older release published it."""
    fingerprint: Mapped[str | None]
    uses: Mapped[str | None] = mapped_column(Text)
    """The paths of the files that it names, each between two line ends."""
    content: Mapped[bytes] = mapped_column(deferred=True)


class FileEditRow(Base):
    """One teacher's unpublished text of a file."""

    __tablename__ = "file_edits"

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True)
    path: Mapped[str] = mapped_column(primary_key=True)
    saved_at: Mapped[datetime]
    base_digest: Mapped[str]
    base: Mapped[bytes | None] = mapped_column(deferred=True)
    """The live text that it started from. None for a new file."""
    content: Mapped[bytes | None]
    """None if the file is to be deleted."""


class CourseUploadRow(Base):
    """A course that compiled, and waits for its teacher's confirmation."""

    __tablename__ = "course_uploads"

    key: Mapped[str] = mapped_column(primary_key=True)
    """Random, since an id may be used again and an old page would then confirm other files."""
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    course_id: Mapped[str]
    """No foreign key: a new course exists only once it is confirmed."""
    is_new_course: Mapped[bool]
    compiled: Mapped[bytes] = mapped_column(deferred=True)
    archive: Mapped[bytes] = mapped_column(deferred=True)
    expires_at: Mapped[datetime]
