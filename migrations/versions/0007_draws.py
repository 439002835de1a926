"""Each student's draw from pools, and cached marks that are dropped."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "draws",
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("item_ids", sa.Text(), nullable=False),
        sa.Column("former_ids", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_draws_account_id"),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_draws_course_id"),
        sa.PrimaryKeyConstraint("course_id", "account_id", "assignment_id", name="pk_draws"),
    )
    op.add_column(
        "cached_marks",
        sa.Column("is_dropped", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
