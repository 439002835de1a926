"""Texts that a student typed, and that are not their draft."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ardoise.storage.models.base import Base, enum_as_text
from ardoise.storage.models.work import WorkRow


class KeptReason(StrEnum):
    REPLACED = "replaced"
    """By another text, or by other numbers."""
    CONFLICT = "conflict"
    """Its page had not seen the draft."""
    LATE = "late"
    """It arrived after the end of an exam."""


class KeptDraftRow(Base):
    __tablename__ = "kept_drafts"

    id: Mapped[int] = mapped_column(primary_key=True)
    work_id: Mapped[int] = mapped_column(ForeignKey("work.id"), index=True)
    parameters: Mapped[bytes | None]
    """The numbers that it answers."""
    answer: Mapped[str] = mapped_column(Text)
    saved_at: Mapped[datetime]
    reason: Mapped[KeptReason] = mapped_column(enum_as_text(KeptReason))
    page: Mapped[int | None]
    """Set if that page may send a newer text, which then takes this one's place."""
    number: Mapped[int | None]
    accepted_by: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"))
    """The member of staff who had it count in an exam."""

    work: Mapped[WorkRow] = relationship()
