"""Registered LMSs, their courses that are linked to ours, and the marks sent to them."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base, enum_as_text
from ardoise.storage.models.people import Role


class Product(StrEnum):
    MOODLE = "moodle"
    CANVAS = "canvas"
    OTHER = "other"


class JoinRule(StrEnum):
    """What an LMS is trusted to say, to name an account that exists already."""

    NONE = "none"
    USERNAME = "username"
    NUMBER = "number"


class GradingProgress(StrEnum):
    """How far a mark has got, which the LMS is told with it."""

    GRADED = "graded"
    PENDING = "pending"
    CLEARED = "cleared"


class Fault(StrEnum):
    """Why an exchange with an LMS failed."""

    UNREACHABLE = "unreachable"
    TIMED_OUT = "timed_out"
    NO_TOKEN = "no_token"
    REFUSED = "refused"
    UNREADABLE = "unreadable"
    TOO_LARGE = "too_large"
    FOREIGN_ADDRESS = "foreign_address"
    NOT_OFFERED = "not_offered"


class LmsKeyRow(Base):
    """The newest signs. All are in the key set."""

    __tablename__ = "lms_keys"

    id: Mapped[int] = mapped_column(primary_key=True)
    public_pem: Mapped[str] = mapped_column(Text)
    secret_pem: Mapped[str] = mapped_column(Text)
    created_at: Mapped[datetime]


class LmsPlatformRow(Base):
    __tablename__ = "lms_platforms"

    id: Mapped[str] = mapped_column(primary_key=True)
    product: Mapped[Product] = mapped_column(enum_as_text(Product))
    address: Mapped[str]
    issuer: Mapped[str]
    login_url: Mapped[str]
    token_url: Mapped[str]
    key_set_url: Mapped[str]
    token_audience: Mapped[str]
    client_id: Mapped[str]
    """Empty until the LMS has given it."""
    deployment_ids: Mapped[str] = mapped_column(Text)
    """One a line."""
    other_addresses: Mapped[str] = mapped_column(Text)
    """One a line."""
    join_rule: Mapped[JoinRule] = mapped_column(enum_as_text(JoinRule))
    key_set: Mapped[str | None] = mapped_column(Text)
    """A copy of what `key_set_url` gave."""
    key_set_fetched_at: Mapped[datetime | None]


class LmsNonceRow(Base):
    """A launch that was accepted, kept until it is too old to be accepted anyway."""

    __tablename__ = "lms_nonces"

    nonce: Mapped[str] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime] = mapped_column(index=True)


class LmsLinkCodeRow(Base):
    __tablename__ = "lms_link_codes"

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime]


class LmsLinkRow(Base):
    """A course of an LMS (a context, in LTI's words) that leads to one of ours."""

    __tablename__ = "lms_links"
    __table_args__ = (UniqueConstraint("platform_id", "deployment_id", "context_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    platform_id: Mapped[str] = mapped_column(ForeignKey("lms_platforms.id"))
    deployment_id: Mapped[str]
    context_id: Mapped[str]
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), index=True)
    title: Mapped[str] = mapped_column(default="")
    members_url: Mapped[str] = mapped_column(default="")
    columns_url: Mapped[str] = mapped_column(default="")
    linked_at: Mapped[datetime]
    members_listed_at: Mapped[datetime | None]
    columns_listed_at: Mapped[datetime | None]
    revision: Mapped[int] = mapped_column(default=0)
    """Rises when its members or columns change."""
    compared_stamp: Mapped[str] = mapped_column(default="")
    """A fingerprint of the state when marks were last compared with scores."""


class LmsMemberRow(Base):
    """What the LMS last said of someone."""

    __tablename__ = "lms_members"

    link_id: Mapped[int] = mapped_column(ForeignKey("lms_links.id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True, index=True)
    role: Mapped[Role] = mapped_column(enum_as_text(Role))
    has_left: Mapped[bool] = mapped_column(default=False)
    withdrawn_at: Mapped[datetime | None]
    """That of their enrolment, if their leaving is what withdrew them."""


class LmsColumnRow(Base):
    """A column of an LMS's gradebook (a line item) that takes an assignment's marks."""

    __tablename__ = "lms_columns"
    __table_args__ = (UniqueConstraint("link_id", "url"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    link_id: Mapped[int] = mapped_column(ForeignKey("lms_links.id"))
    url: Mapped[str]
    assignment_id: Mapped[str]
    title: Mapped[str]


class LmsScoreRow(Base):
    """What one cell of a column should hold, and how sending it went."""

    __tablename__ = "lms_scores"

    column_id: Mapped[int] = mapped_column(ForeignKey("lms_columns.id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True, index=True)
    progress: Mapped[GradingProgress] = mapped_column(enum_as_text(GradingProgress))
    points: Mapped[str | None]
    """A decimal, as text."""
    out_of: Mapped[str | None]
    due_at: Mapped[datetime | None] = mapped_column(index=True)
    """Of the next try. None once it is sent, or given up."""
    tries: Mapped[int] = mapped_column(default=0)
    stamped_at: Mapped[datetime | None]
    """The timestamp of the last try, which the next must exceed."""
    sent_at: Mapped[datetime | None]
    fault: Mapped[Fault | None] = mapped_column(enum_as_text(Fault))
    fault_detail: Mapped[str] = mapped_column(Text, default="")
