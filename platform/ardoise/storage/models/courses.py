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


class SourcesRow(Base):
    """The files of the live publication, for a teacher to download and correct."""

    __tablename__ = "course_sources"

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    archive: Mapped[bytes] = mapped_column(deferred=True)


class UploadRow(Base):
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
