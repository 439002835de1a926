"""Who gave each account its code, and enrolments that wait for a personal one."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

# Nothing recorded who gave a code. It may be anyone in the account's courses who teaches anywhere.
_POSSIBLE_GIVERS = """
INSERT INTO code_givers (account_id, giver_id)
SELECT DISTINCT own.account_id, other.account_id
FROM enrolments AS other
JOIN enrolments AS own ON own.course_id = other.course_id AND own.account_id <> other.account_id
WHERE other.account_id IN (
    SELECT account_id FROM enrolments WHERE role = 'teacher'
    UNION SELECT id FROM accounts WHERE may_publish
) AND own.account_id IN (
    SELECT id FROM accounts WHERE password_hash IS NOT NULL
    UNION SELECT account_id FROM activation_codes
)
"""


def upgrade() -> None:
    op.add_column(
        "enrolments",
        sa.Column("awaits_code", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.create_table(
        "personal_codes",
        sa.Column("enrolment_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["enrolment_id"], ["enrolments.id"], name="fk_personal_codes_enrolment_id"
        ),
        sa.PrimaryKeyConstraint("enrolment_id", name="pk_personal_codes"),
        sa.UniqueConstraint("digest", name="uq_personal_codes_digest"),
    )
    op.create_table(
        "code_givers",
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("giver_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_code_givers_account_id"),
        sa.ForeignKeyConstraint(["giver_id"], ["accounts.id"], name="fk_code_givers_giver_id"),
        sa.PrimaryKeyConstraint("account_id", "giver_id", name="pk_code_givers"),
    )
    op.execute(_POSSIBLE_GIVERS)
