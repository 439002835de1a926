"""Each course's git repository. A course gets its first commit when its history is first needed."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "git_objects",
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("type", sa.Integer(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_git_objects_course_id"),
        sa.PrimaryKeyConstraint("course_id", "id", name="pk_git_objects"),
    )
    op.create_table(
        "course_commits",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("commit_id", sa.String(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=True),
        sa.Column("published_from", sa.String(20), nullable=False),
        sa.Column("published_at", sa.DateTime(), nullable=False),
        sa.Column("files", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["accounts.id"], name="fk_course_commits_author_id"),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_course_commits_course_id"),
        sa.PrimaryKeyConstraint("id", name="pk_course_commits"),
    )
    op.create_index("ix_course_commits_course_id", "course_commits", ["course_id"])
