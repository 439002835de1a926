"""What spares pages, the gradebook and background tasks from reading every submission."""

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
    op.create_index(
        "ix_submissions_of_work", "submissions", ["work_id", "id", "received_at", "is_collected"]
    )
    op.create_index(
        "ix_results_scores",
        "results",
        ["submission_id", "number", "status", "score", "rubric_share"],
    )
    op.add_column(
        "regrades", sa.Column("is_graded", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    _cache_items_with_their_assignment()


def _cache_items_with_their_assignment() -> None:
    op.execute("DELETE FROM cached_courses")
    op.drop_table("cached_marks")
    op.create_table(
        "cached_marks",
        sa.Column("enrolment_id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("points", sa.String(), nullable=True),
        sa.Column("out_of", sa.String(), nullable=False),
        sa.Column("standing", sa.String(), nullable=False),
        sa.Column("is_pending", sa.Boolean(), nullable=False),
        sa.Column("is_late", sa.Boolean(), nullable=False),
        sa.Column("is_overridden", sa.Boolean(), nullable=False),
        sa.Column("is_dropped", sa.Boolean(), nullable=False),
        sa.Column("sort_key", sa.Double(), nullable=False),
        sa.Column("item_cells", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["enrolment_id"],
            ["enrolments.id"],
            name="fk_cached_marks_enrolment_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("enrolment_id", "assignment_id", name="pk_cached_marks"),
    )
    op.create_index(
        "ix_cached_marks_column",
        "cached_marks",
        ["course_id", "assignment_id", "sort_key", "is_pending", "enrolment_id"],
    )
