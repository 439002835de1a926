"""Forms that were sent lately, so that a copy does nothing more."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base


class SentFormRow(Base):
    """`digest` and `origin` are keyed hashes, which name nobody."""

    __tablename__ = "sent_forms"

    digest: Mapped[str] = mapped_column(primary_key=True)
    origin: Mapped[str] = mapped_column(index=True)
    salt: Mapped[str]
    sent_at: Mapped[datetime] = mapped_column(index=True)
    reply: Mapped[bytes | None]
    """Encrypted, and without its codes. None while the form is being handled."""
    is_redirect: Mapped[bool] = mapped_column(default=False)
