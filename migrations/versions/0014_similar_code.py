"""Analyses of similar code, their pairs, and the pairs that staff have dismissed."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    table = "similarity_analyses"
    op.create_table(
        table,
        sa.Column("id", sa.Integer(), nullable=False),
        _key(table, "course_id", "courses", sa.String()),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("item_id", sa.String(), nullable=False),
        sa.Column("other_courses", sa.Text(), nullable=False),
        sa.Column("requested_at", sa.DateTime()),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("claim", sa.String()),
        sa.Column("claimed_until", sa.DateTime()),
        sa.Column("finished_at", sa.DateTime()),
        sa.Column("stamp", sa.String(), nullable=False),
        sa.Column("is_too_short", sa.Boolean(), nullable=False),
        sa.Column("is_truncated", sa.Boolean(), nullable=False),
        sa.Column("answers", sa.Integer(), nullable=False),
        sa.Column("unread", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
        sa.UniqueConstraint(
            "course_id",
            "assignment_id",
            "item_id",
            name=f"uq_{table}_course_id_assignment_id_item_id",
        ),
    )
    _index(table, "requested_at")

    table = "similar_pairs"
    op.create_table(
        table,
        _key(table, "analysis_id", "similarity_analyses", sa.Integer()),
        _key(table, "first_id", "submissions", sa.Integer()),
        _key(table, "second_id", "submissions", sa.Integer()),
        sa.Column("likeness", sa.Double(), nullable=False),
        sa.Column("evidence", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("analysis_id", "first_id", "second_id", name=f"pk_{table}"),
    )
    _index(table, "first_id")
    _index(table, "second_id")

    table = "dismissed_pairs"
    op.create_table(
        table,
        _key(table, "lower_work_id", "work", sa.Integer()),
        _key(table, "higher_work_id", "work", sa.Integer()),
        _key(table, "author_id", "accounts", sa.Integer()),
        sa.Column("dismissed_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("lower_work_id", "higher_work_id", name=f"pk_{table}"),
    )
    _index(table, "higher_work_id")


def _key(table: str, name: str, parent: str, kind: sa.String | sa.Integer) -> sa.Column:
    key = sa.ForeignKey(f"{parent}.id", name=f"fk_{table}_{name}")
    return sa.Column(name, kind, key, nullable=False)


def _index(table: str, column: str) -> None:
    op.create_index(f"ix_{table}_{column}", table, [column])
