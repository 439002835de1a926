"""Accounts, their secrets (hashed), and their places in courses."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ardoise.storage.models.base import Base, enum_as_text


class Role(StrEnum):
    STUDENT = "student"
    ASSISTANT = "assistant"
    TEACHER = "teacher"


class AccountRow(Base):
    __tablename__ = "accounts"

    id: Mapped[int] = mapped_column(primary_key=True)
    login: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    family_name: Mapped[str] = mapped_column(default="")
    """The end of `name`, if a list told the two apart."""
    password_hash: Mapped[str | None]
    may_publish: Mapped[bool] = mapped_column(default=False)
    """May start a course before teaching any."""


class TokenRow(Base):
    __tablename__ = "tokens"

    id: Mapped[int] = mapped_column(primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime]
    is_self_made: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Made on the account page, rather than by the administrator."""


class ActivationCodeRow(Base):
    __tablename__ = "activation_codes"

    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime]


class CodeGiverRow(Base):
    """A teacher who has read the code from which the account has, or will have, its password."""

    __tablename__ = "code_givers"

    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True)
    giver_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True)


class PersonalCodeRow(Base):
    __tablename__ = "personal_codes"

    enrolment_id: Mapped[int] = mapped_column(ForeignKey("enrolments.id"), primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime]


class JoinCodeRow(Base):
    __tablename__ = "join_codes"

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime]


class GroupMemberRow(Base):
    __tablename__ = "group_members"

    enrolment_id: Mapped[int] = mapped_column(ForeignKey("enrolments.id"), primary_key=True)
    group_name: Mapped[str] = mapped_column(primary_key=True)


class EnrolmentRow(Base):
    __tablename__ = "enrolments"
    __table_args__ = (UniqueConstraint("course_id", "account_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"))
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    role: Mapped[Role] = mapped_column(enum_as_text(Role))
    number: Mapped[str]
    """The registrar's student number, as text; empty if unknown."""
    email: Mapped[str] = mapped_column(default="")
    """Only to recognise the person in an LMS's lists; empty if unknown."""
    is_self_enrolled: Mapped[bool] = mapped_column(default=False)
    """Came with the join code, and no teacher has vouched for their name and number since."""
    withdrawn_at: Mapped[datetime | None]
    code_allowed_until: Mapped[datetime | None]
    """This course lets the teacher of another give the account one activation code."""
    awaits_code: Mapped[bool] = mapped_column(default=False, server_default=false())
    """It opens nothing until its personal code is used. See `accounts.code_givers`."""

    account: Mapped[AccountRow] = relationship(lazy="joined", innerjoin=True)
    groups: Mapped[list[GroupMemberRow]] = relationship(lazy="joined", cascade="all, delete-orphan")
