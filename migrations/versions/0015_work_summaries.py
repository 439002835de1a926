"""Summaries of long series of submissions, and an index that finds a work's latest ones."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "work_summaries",
        sa.Column("work_id", sa.Integer(), nullable=False),
        sa.Column("last_submission_id", sa.Integer(), nullable=False),
        sa.Column("submission_count", sa.Integer(), nullable=False),
        sa.Column("basis", sa.String(), nullable=False),
        sa.Column("facts", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["work_id"], ["work.id"], name="fk_work_summaries_work_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("work_id", name="pk_work_summaries"),
    )
    op.drop_index("ix_submissions_work_id", "submissions")
    op.create_index("ix_submissions_work_id_id", "submissions", ["work_id", "id"])
