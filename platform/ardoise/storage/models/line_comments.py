"""What staff write beside a line of submitted code."""

from datetime import datetime

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base


class LineCommentRow(Base):
    """No mark depends on it, so it is edited and deleted in place."""

    __tablename__ = "line_comments"

    id: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), index=True)
    line: Mapped[int]
    marker_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    written_at: Mapped[datetime]
    text: Mapped[str] = mapped_column(Text)
