"""The clock that a student keeps when their exam's rules change under way."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("sittings", sa.Column("kept_until", sa.DateTime(), nullable=True))
    op.add_column("sittings", sa.Column("kept_at", sa.DateTime(), nullable=True))
