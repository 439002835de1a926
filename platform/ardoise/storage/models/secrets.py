"""What every server of a site must share, and nobody else may know."""

from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base


class SecretRow(Base):
    __tablename__ = "secrets"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[bytes]
