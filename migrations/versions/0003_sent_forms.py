"""Forms that were sent lately."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "sent_forms",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("salt", sa.String(), nullable=False),
        sa.Column("sent_at", sa.DateTime(), nullable=False),
        sa.Column("reply", sa.LargeBinary(), nullable=True),
        sa.Column("is_redirect", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_sent_forms"),
    )
    op.create_index("ix_sent_forms_origin", "sent_forms", ["origin"])
    op.create_index("ix_sent_forms_sent_at", "sent_forms", ["sent_at"])
