"""Teams, each for one assignment."""

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base

STILL_IN = 0


class TeamRow(Base):
    """It has an account, which nobody signs in to. Its draw, work and submissions are that
    account's, so the keys that limit a person's attempts limit a team's."""

    __tablename__ = "teams"
    __table_args__ = (UniqueConstraint("course_id", "assignment_id", "number"),)

    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"))
    assignment_id: Mapped[str]
    number: Mapped[int]
    seed: Mapped[int]
    """It picks the variants that its first member would get, so a new team is no new draw."""


class TeamMemberRow(Base):
    """Someone who leaves keeps a row only if the team sent something while they were in."""

    __tablename__ = "team_members"

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True)
    assignment_id: Mapped[str] = mapped_column(primary_key=True)
    left_after: Mapped[int] = mapped_column(primary_key=True)
    """The id of the team's last submission when they left, or `STILL_IN`: one team at a time."""
    team_id: Mapped[int] = mapped_column(ForeignKey("teams.account_id"), index=True)
    joined_after: Mapped[int] = mapped_column(default=0)
    """The id of the team's last submission when they joined, or 0."""


class TeamInvitationRow(Base):
    __tablename__ = "team_invitations"

    team_id: Mapped[int] = mapped_column(ForeignKey("teams.account_id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True, index=True)


class TeamSenderRow(Base):
    """Which member sent a team's submission. It goes when they are erased, and the answer stays."""

    __tablename__ = "team_senders"

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
