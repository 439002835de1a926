"""What each student drew from an assignment's pools."""

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base


class DrawRow(Base):
    """It survives publications, even one that removes its assignment."""

    __tablename__ = "draws"

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True)
    assignment_id: Mapped[str] = mapped_column(primary_key=True)
    item_ids: Mapped[str] = mapped_column(Text)
    """A JSON list, in the order that `shuffle` shows."""
    former_ids: Mapped[str] = mapped_column(Text)
    """A JSON list of those that a publication took away."""
