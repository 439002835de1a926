"""Each course's git repository. Its rows are only ever added."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base, enum_as_text


class PublishedFrom(StrEnum):
    EDITOR = "editor"
    ZIP = "zip"
    COMMAND = "command"
    PUSH = "push"
    EARLIER = "earlier"
    """By a release that kept no history."""


class GitObjectRow(Base):
    """A commit, tree or blob. `main` leads to each one, and all that it names is stored too."""

    __tablename__ = "git_objects"

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    id: Mapped[str] = mapped_column(primary_key=True)
    type: Mapped[int]
    """As packs number them."""
    content: Mapped[bytes] = mapped_column(deferred=True)


class CourseCommitRow(Base):
    """One move of `main`, which is at the course's latest row."""

    __tablename__ = "course_commits"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), index=True)
    commit_id: Mapped[str]
    author_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"))
    """Who published it. A pushed commit may bear any name."""
    published_from: Mapped[PublishedFrom] = mapped_column(enum_as_text(PublishedFrom))
    published_at: Mapped[datetime]
    files: Mapped[str] = mapped_column(Text)
    """JSON: the new blob, or null, of each live file that changed. A tree holds other files too."""
