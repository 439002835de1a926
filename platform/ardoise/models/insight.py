"""Wrong answers that behave alike, and what teachers say of them."""

from datetime import datetime

from sqlalchemy import ForeignKey, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.models.base import Base


class BehaviourRow(Base):
    """A cache of what is wrong in each submission's latest result, so that none is unpacked."""

    __tablename__ = "behaviours"

    work_id: Mapped[int] = mapped_column(ForeignKey("work.id"), primary_key=True)
    behaviour: Mapped[str] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(
        ForeignKey("submissions.id"), primary_key=True, index=True
    )


class RemarkRow(Base):
    """A teacher's message to all who make one mistake on an item, in whichever assignment."""

    __tablename__ = "remarks"
    __table_args__ = (UniqueConstraint("course_id", "item_id", "behaviour"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"))
    item_id: Mapped[str]
    behaviour: Mapped[str]
    text: Mapped[str] = mapped_column(Text)
    written_at: Mapped[datetime]


class RemarkReadingRow(Base):
    """A student has put away the news of a remark, as it now reads."""

    __tablename__ = "remark_readings"

    remark_id: Mapped[int] = mapped_column(ForeignKey("remarks.id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True, index=True)
