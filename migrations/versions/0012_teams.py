"""Teams, their members and invitations, and who sent each of their submissions."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def _key(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [target], name=f"fk_{table}_{column}")


def upgrade() -> None:
    op.create_table(
        "teams",
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("seed", sa.Integer(), nullable=False),
        _key("teams", "account_id", "accounts.id"),
        _key("teams", "course_id", "courses.id"),
        sa.PrimaryKeyConstraint("account_id", name="pk_teams"),
        sa.UniqueConstraint(
            "course_id", "assignment_id", "number", name="uq_teams_course_id_assignment_id_number"
        ),
    )
    op.create_table(
        "team_members",
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("left_after", sa.Integer(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("joined_after", sa.Integer(), nullable=False),
        _key("team_members", "account_id", "accounts.id"),
        _key("team_members", "course_id", "courses.id"),
        _key("team_members", "team_id", "teams.account_id"),
        sa.PrimaryKeyConstraint(
            "course_id", "account_id", "assignment_id", "left_after", name="pk_team_members"
        ),
    )
    op.create_index("ix_team_members_team_id", "team_members", ["team_id"])
    op.create_table(
        "team_invitations",
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        _key("team_invitations", "account_id", "accounts.id"),
        _key("team_invitations", "team_id", "teams.account_id"),
        sa.PrimaryKeyConstraint("team_id", "account_id", name="pk_team_invitations"),
    )
    op.create_index("ix_team_invitations_account_id", "team_invitations", ["account_id"])
    op.create_table(
        "team_senders",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        _key("team_senders", "account_id", "accounts.id"),
        _key("team_senders", "submission_id", "submissions.id"),
        sa.PrimaryKeyConstraint("submission_id", name="pk_team_senders"),
    )
    op.create_index("ix_team_senders_account_id", "team_senders", ["account_id"])
