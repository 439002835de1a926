"""Numbered saves, and the texts that are kept beside a draft."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("work", sa.Column("draft_number", sa.Integer(), nullable=True))
    op.create_table(
        "kept_drafts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("work_id", sa.Integer(), nullable=False),
        sa.Column("parameters", sa.LargeBinary(), nullable=True),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("saved_at", sa.DateTime(), nullable=False),
        sa.Column("reason", sa.String(length=20), nullable=False),
        sa.Column("page", sa.Integer(), nullable=True),
        sa.Column("number", sa.Integer(), nullable=True),
        sa.Column("accepted_by", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["accepted_by"], ["accounts.id"], name="fk_kept_drafts_accepted_by"
        ),
        sa.ForeignKeyConstraint(["work_id"], ["work.id"], name="fk_kept_drafts_work_id"),
        sa.PrimaryKeyConstraint("id", name="pk_kept_drafts"),
    )
    op.create_index("ix_kept_drafts_work_id", "kept_drafts", ["work_id"], unique=False)
