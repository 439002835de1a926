"""Login sessions, external identities, and the configured login methods."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base, enum_as_text


class LoginRow(Base):
    """One browser that is logged in. Its cookie holds the secret of which this is the digest."""

    __tablename__ = "logins"

    digest: Mapped[str] = mapped_column(primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    started_at: Mapped[datetime]
    expires_at: Mapped[datetime] = mapped_column(index=True)


class CalendarFeedRow(Base):
    """A person's calendar address. It is this secret, signed with the site's key."""

    __tablename__ = "calendar_feeds"

    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True)
    secret: Mapped[str] = mapped_column(unique=True)


class IdentityRow(Base):
    """Who someone is for an LMS or a sign-on provider."""

    __tablename__ = "identities"
    __table_args__ = (UniqueConstraint("account_id", "issuer"),)

    issuer: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"))


class TryRow(Base):
    """One recent guess at a secret. `bucket` is a keyed hash, which names nobody."""

    __tablename__ = "tries"

    bucket: Mapped[str] = mapped_column(primary_key=True)
    slot: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    expires_at: Mapped[datetime] = mapped_column(index=True)


class Protocol(StrEnum):
    OIDC = "oidc"
    CAS_2 = "cas2"
    CAS_3 = "cas3"


class ProviderRow(Base):
    __tablename__ = "sign_on_providers"

    id: Mapped[str] = mapped_column(primary_key=True)
    label: Mapped[str]
    protocol: Mapped[Protocol] = mapped_column(enum_as_text(Protocol))
    issuer: Mapped[str]
    client_id: Mapped[str]
    client_secret: Mapped[str]
    scopes: Mapped[str]
    login_claim: Mapped[str | None]
    """The claim or attribute whose value is someone's login here, if any is trusted to be."""
    creates_accounts: Mapped[bool]


class LoginSettingRow(Base):
    __tablename__ = "login_settings"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]
