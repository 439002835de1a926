"""A course's files one by one, unpublished edits, and publications that store only changes."""

import hashlib
import io
import zipfile

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("publications", sa.Column("base_id", sa.Integer(), nullable=True))
    files = op.create_table(
        "course_files",
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("item_id", sa.String(), nullable=True),
        sa.Column("fingerprint", sa.String(), nullable=True),
        sa.Column("uses", sa.Text(), nullable=True),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_course_files_course_id"),
        sa.PrimaryKeyConstraint("course_id", "path", name="pk_course_files"),
    )
    op.create_table(
        "file_edits",
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("saved_at", sa.DateTime(), nullable=False),
        sa.Column("base_digest", sa.String(), nullable=False),
        sa.Column("base", sa.LargeBinary(), nullable=True),
        sa.Column("content", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_file_edits_account_id"),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_file_edits_course_id"),
        sa.PrimaryKeyConstraint("course_id", "account_id", "path", name="pk_file_edits"),
    )
    _unpack_sources(files)
    op.drop_table("course_sources")


def _unpack_sources(files: sa.Table) -> None:
    connection = op.get_bind()
    sources = sa.table("course_sources", sa.column("course_id"), sa.column("archive"))
    for course_id in connection.scalars(sa.select(sources.c.course_id)).all():
        stored = sa.select(sources.c.archive).where(sources.c.course_id == course_id)
        with zipfile.ZipFile(io.BytesIO(connection.scalars(stored).one())) as archive:
            for path in archive.namelist():
                content = archive.read(path)
                digest = hashlib.sha256(content).hexdigest()
                row = {"course_id": course_id, "path": path, "digest": digest, "content": content}
                connection.execute(files.insert(), row)
