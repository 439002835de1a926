"""The part of a code exercise that staff mark, and their comments on its lines."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("results", sa.Column("rubric_share", sa.Double()))
    op.add_column("results", sa.Column("rubric_score", sa.Double()))
    has_rubric = sa.text("rubric_share IS NOT NULL")
    op.create_index(
        "ix_results_with_rubric",
        "results",
        ["rubric_share"],
        sqlite_where=has_rubric,
        postgresql_where=has_rubric,
    )
    op.create_table(
        "line_comments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("marker_id", sa.Integer(), nullable=False),
        sa.Column("written_at", sa.DateTime(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_line_comments_submission_id"
        ),
        sa.ForeignKeyConstraint(["marker_id"], ["accounts.id"], name="fk_line_comments_marker_id"),
        sa.PrimaryKeyConstraint("id", name="pk_line_comments"),
    )
    op.create_index("ix_line_comments_submission_id", "line_comments", ["submission_id"])
    op.create_index("ix_line_comments_marker_id", "line_comments", ["marker_id"])
