"""What a student has revised. The schedule is derived from these rows."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base


class ReviewRow(Base):
    __tablename__ = "reviews"

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True)
    item_id: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    """From 0. The key makes a round count once."""
    rating: Mapped[int]
    """As FSRS numbers them, from 1 (forgotten) to 4 (easy)."""
    reviewed_at: Mapped[datetime]
