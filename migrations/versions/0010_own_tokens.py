"""Tells the tokens that people make for themselves from the administrator's."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    column = sa.Column("is_self_made", sa.Boolean(), nullable=False, server_default=sa.false())
    op.add_column("tokens", column)
