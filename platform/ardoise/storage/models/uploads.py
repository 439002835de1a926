"""Handed-in files. A draft or a submission names those of its work by their checksum."""

from datetime import datetime

from sqlalchemy import ForeignKey, ForeignKeyConstraint
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base


class UploadRow(Base):
    __tablename__ = "uploads"

    work_id: Mapped[int] = mapped_column(ForeignKey("work.id"), primary_key=True)
    sha256: Mapped[str] = mapped_column(primary_key=True)
    size: Mapped[int]
    sent_at: Mapped[datetime]
    is_whole: Mapped[bool]
    """False until its last chunk is stored."""


class UploadChunkRow(Base):
    """Each is written in a transaction of its own, so that a large file keeps no writer waiting."""

    __tablename__ = "upload_chunks"
    __table_args__ = (
        ForeignKeyConstraint(["work_id", "sha256"], ["uploads.work_id", "uploads.sha256"]),
    )

    work_id: Mapped[int] = mapped_column(primary_key=True)
    sha256: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    content: Mapped[bytes]
