"""Handed-in files."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "uploads",
        sa.Column("work_id", sa.Integer(), nullable=False),
        sa.Column("sha256", sa.String(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("sent_at", sa.DateTime(), nullable=False),
        sa.Column("is_whole", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["work_id"], ["work.id"], name="fk_uploads_work_id"),
        sa.PrimaryKeyConstraint("work_id", "sha256", name="pk_uploads"),
    )
    op.create_table(
        "upload_chunks",
        sa.Column("work_id", sa.Integer(), nullable=False),
        sa.Column("sha256", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["work_id", "sha256"],
            ["uploads.work_id", "uploads.sha256"],
            name="fk_upload_chunks_work_id",
        ),
        sa.PrimaryKeyConstraint("work_id", "sha256", "number", name="pk_upload_chunks"),
    )
