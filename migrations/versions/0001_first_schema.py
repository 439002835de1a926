"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("login", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("family_name", sa.String(), nullable=False),
        sa.Column("password_hash", sa.String(), nullable=True),
        sa.Column("may_publish", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_accounts"),
        sa.UniqueConstraint("login", name="uq_accounts_login"),
    )
    op.create_table(
        "courses",
        sa.Column("id", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_courses"),
    )
    op.create_table(
        "lms_keys",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("public_pem", sa.Text(), nullable=False),
        sa.Column("secret_pem", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_lms_keys"),
    )
    op.create_table(
        "lms_nonces",
        sa.Column("nonce", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("nonce", name="pk_lms_nonces"),
    )
    op.create_index("ix_lms_nonces_expires_at", "lms_nonces", ["expires_at"], unique=False)
    op.create_table(
        "lms_platforms",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("product", sa.String(length=20), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("issuer", sa.String(), nullable=False),
        sa.Column("login_url", sa.String(), nullable=False),
        sa.Column("token_url", sa.String(), nullable=False),
        sa.Column("key_set_url", sa.String(), nullable=False),
        sa.Column("token_audience", sa.String(), nullable=False),
        sa.Column("client_id", sa.String(), nullable=False),
        sa.Column("deployment_ids", sa.Text(), nullable=False),
        sa.Column("other_addresses", sa.Text(), nullable=False),
        sa.Column("join_rule", sa.String(length=20), nullable=False),
        sa.Column("key_set", sa.Text(), nullable=True),
        sa.Column("key_set_fetched_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_lms_platforms"),
    )
    op.create_table(
        "login_settings",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("value", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_login_settings"),
    )
    op.create_table(
        "secrets",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("value", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_secrets"),
    )
    op.create_table(
        "sign_on_providers",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("label", sa.String(), nullable=False),
        sa.Column("protocol", sa.String(length=20), nullable=False),
        sa.Column("issuer", sa.String(), nullable=False),
        sa.Column("client_id", sa.String(), nullable=False),
        sa.Column("client_secret", sa.String(), nullable=False),
        sa.Column("scopes", sa.String(), nullable=False),
        sa.Column("login_claim", sa.String(), nullable=True),
        sa.Column("creates_accounts", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_sign_on_providers"),
    )
    op.create_table(
        "tries",
        sa.Column("bucket", sa.String(), nullable=False),
        sa.Column("slot", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("bucket", "slot", name="pk_tries"),
    )
    op.create_index("ix_tries_expires_at", "tries", ["expires_at"], unique=False)
    op.create_table(
        "versions",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("points", sa.String(), nullable=False),
        sa.Column("takes_answers", sa.Boolean(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_versions"),
    )
    op.create_table(
        "activation_codes",
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name="fk_activation_codes_account_id"
        ),
        sa.PrimaryKeyConstraint("account_id", name="pk_activation_codes"),
        sa.UniqueConstraint("digest", name="uq_activation_codes_digest"),
    )
    op.create_table(
        "cached_courses",
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("basis", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_cached_courses_course_id"),
        sa.PrimaryKeyConstraint("course_id", name="pk_cached_courses"),
        info={"cache": True},
    )
    op.create_table(
        "cancellations",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("item_id", sa.String(), nullable=False),
        sa.Column("gives_full_marks", sa.Boolean(), nullable=False),
        sa.Column("cancelled_by", sa.Integer(), nullable=True),
        sa.Column("cancelled_at", sa.DateTime(), nullable=False),
        sa.Column("restored_by", sa.Integer(), nullable=True),
        sa.Column("restored_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["cancelled_by"], ["accounts.id"], name="fk_cancellations_cancelled_by"
        ),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_cancellations_course_id"),
        sa.ForeignKeyConstraint(
            ["restored_by"], ["accounts.id"], name="fk_cancellations_restored_by"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_cancellations"),
    )
    op.create_index("ix_cancellations_course_id", "cancellations", ["course_id"], unique=False)
    op.create_table(
        "course_sources",
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("archive", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_course_sources_course_id"),
        sa.PrimaryKeyConstraint("course_id", name="pk_course_sources"),
    )
    op.create_table(
        "course_uploads",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("is_new_course", sa.Boolean(), nullable=False),
        sa.Column("compiled", sa.LargeBinary(), nullable=False),
        sa.Column("archive", sa.LargeBinary(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name="fk_course_uploads_account_id"
        ),
        sa.PrimaryKeyConstraint("key", name="pk_course_uploads"),
    )
    op.create_index("ix_course_uploads_account_id", "course_uploads", ["account_id"], unique=False)
    op.create_table(
        "enrolments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("role", sa.String(length=20), nullable=False),
        sa.Column("number", sa.String(), nullable=False),
        sa.Column("email", sa.String(), nullable=False),
        sa.Column("is_self_enrolled", sa.Boolean(), nullable=False),
        sa.Column("withdrawn_at", sa.DateTime(), nullable=True),
        sa.Column("code_allowed_until", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_enrolments_account_id"),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_enrolments_course_id"),
        sa.PrimaryKeyConstraint("id", name="pk_enrolments"),
        sa.UniqueConstraint("course_id", "account_id", name="uq_enrolments_course_id_account_id"),
    )
    op.create_index("ix_enrolments_account_id", "enrolments", ["account_id"], unique=False)
    op.create_table(
        "extensions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=True),
        sa.Column("group_name", sa.String(), nullable=True),
        sa.Column("due", sa.DateTime(), nullable=False),
        sa.Column("closes", sa.DateTime(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("granted_by", sa.Integer(), nullable=False),
        sa.Column("granted_at", sa.DateTime(), nullable=False),
        sa.Column("revoked_by", sa.Integer(), nullable=True),
        sa.Column("revoked_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_extensions_account_id"),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_extensions_course_id"),
        sa.ForeignKeyConstraint(["granted_by"], ["accounts.id"], name="fk_extensions_granted_by"),
        sa.ForeignKeyConstraint(["revoked_by"], ["accounts.id"], name="fk_extensions_revoked_by"),
        sa.PrimaryKeyConstraint("id", name="pk_extensions"),
    )
    op.create_index("ix_extensions_course_id", "extensions", ["course_id"], unique=False)
    op.create_table(
        "extra_times",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("share", sa.String(), nullable=False),
        sa.Column("granted_by", sa.Integer(), nullable=False),
        sa.Column("granted_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_extra_times_account_id"),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_extra_times_course_id"),
        sa.ForeignKeyConstraint(["granted_by"], ["accounts.id"], name="fk_extra_times_granted_by"),
        sa.PrimaryKeyConstraint("id", name="pk_extra_times"),
    )
    op.create_index("ix_extra_times_course_id", "extra_times", ["course_id"], unique=False)
    op.create_table(
        "identities",
        sa.Column("issuer", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_identities_account_id"),
        sa.PrimaryKeyConstraint("issuer", "subject", name="pk_identities"),
        sa.UniqueConstraint("account_id", "issuer", name="uq_identities_account_id_issuer"),
    )
    op.create_table(
        "join_codes",
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_join_codes_course_id"),
        sa.PrimaryKeyConstraint("course_id", name="pk_join_codes"),
        sa.UniqueConstraint("digest", name="uq_join_codes_digest"),
    )
    op.create_table(
        "lms_link_codes",
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name="fk_lms_link_codes_account_id"
        ),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_lms_link_codes_course_id"),
        sa.PrimaryKeyConstraint("course_id", "account_id", name="pk_lms_link_codes"),
        sa.UniqueConstraint("digest", name="uq_lms_link_codes_digest"),
    )
    op.create_table(
        "lms_links",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("platform_id", sa.String(), nullable=False),
        sa.Column("deployment_id", sa.String(), nullable=False),
        sa.Column("context_id", sa.String(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("members_url", sa.String(), nullable=False),
        sa.Column("columns_url", sa.String(), nullable=False),
        sa.Column("linked_at", sa.DateTime(), nullable=False),
        sa.Column("members_listed_at", sa.DateTime(), nullable=True),
        sa.Column("columns_listed_at", sa.DateTime(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("compared_stamp", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_lms_links_course_id"),
        sa.ForeignKeyConstraint(
            ["platform_id"], ["lms_platforms.id"], name="fk_lms_links_platform_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_lms_links"),
        sa.UniqueConstraint(
            "platform_id",
            "deployment_id",
            "context_id",
            name="uq_lms_links_platform_id_deployment_id_context_id",
        ),
    )
    op.create_index("ix_lms_links_course_id", "lms_links", ["course_id"], unique=False)
    op.create_table(
        "logins",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_logins_account_id"),
        sa.PrimaryKeyConstraint("digest", name="pk_logins"),
    )
    op.create_index("ix_logins_account_id", "logins", ["account_id"], unique=False)
    op.create_index("ix_logins_expires_at", "logins", ["expires_at"], unique=False)
    op.create_table(
        "overrides",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("item_id", sa.String(), nullable=False),
        sa.Column("decision", sa.String(length=20), nullable=False),
        sa.Column("points", sa.String(), nullable=True),
        sa.Column("out_of", sa.String(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=False),
        sa.Column("decided_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_overrides_account_id"),
        sa.ForeignKeyConstraint(["author_id"], ["accounts.id"], name="fk_overrides_author_id"),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_overrides_course_id"),
        sa.PrimaryKeyConstraint("id", name="pk_overrides"),
    )
    op.create_index(
        "ix_overrides_course_id_account_id", "overrides", ["course_id", "account_id"], unique=False
    )
    op.create_table(
        "publications",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("outline", sa.Text(), nullable=False),
        sa.Column("published_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_publications_course_id"),
        sa.PrimaryKeyConstraint("id", name="pk_publications"),
    )
    op.create_index("ix_publications_course_id", "publications", ["course_id"], unique=False)
    op.create_table(
        "regrades",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("item_id", sa.String(), nullable=False),
        sa.Column("version_id", sa.String(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("confirmed_at", sa.DateTime(), nullable=True),
        sa.Column("confirmer_id", sa.Integer(), nullable=True),
        sa.Column("nobody_loses", sa.Boolean(), nullable=False),
        sa.Column("gives_attempts_back", sa.Boolean(), nullable=False),
        sa.Column("cancels", sa.Boolean(), nullable=False),
        sa.Column("restores", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["confirmer_id"], ["accounts.id"], name="fk_regrades_confirmer_id"),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_regrades_course_id"),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name="fk_regrades_version_id"),
        sa.PrimaryKeyConstraint("id", name="pk_regrades"),
    )
    op.create_index("ix_regrades_course_id", "regrades", ["course_id"], unique=False)
    op.create_table(
        "releases",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("granted_by", sa.Integer(), nullable=False),
        sa.Column("granted_at", sa.DateTime(), nullable=False),
        sa.Column("revoked_by", sa.Integer(), nullable=True),
        sa.Column("revoked_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_releases_course_id"),
        sa.ForeignKeyConstraint(["granted_by"], ["accounts.id"], name="fk_releases_granted_by"),
        sa.ForeignKeyConstraint(["revoked_by"], ["accounts.id"], name="fk_releases_revoked_by"),
        sa.PrimaryKeyConstraint("id", name="pk_releases"),
    )
    op.create_index("ix_releases_course_id", "releases", ["course_id"], unique=False)
    op.create_table(
        "remarks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("item_id", sa.String(), nullable=False),
        sa.Column("behaviour", sa.String(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("written_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_remarks_course_id"),
        sa.PrimaryKeyConstraint("id", name="pk_remarks"),
        sa.UniqueConstraint(
            "course_id", "item_id", "behaviour", name="uq_remarks_course_id_item_id_behaviour"
        ),
    )
    op.create_table(
        "reviews",
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("rating", sa.Integer(), nullable=False),
        sa.Column("reviewed_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_reviews_account_id"),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_reviews_course_id"),
        sa.PrimaryKeyConstraint("course_id", "account_id", "item_id", "number", name="pk_reviews"),
    )
    op.create_table(
        "sittings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("handed_in_at", sa.DateTime(), nullable=True),
        sa.Column("collected_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_sittings_account_id"),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_sittings_course_id"),
        sa.PrimaryKeyConstraint("id", name="pk_sittings"),
        sa.UniqueConstraint(
            "course_id",
            "account_id",
            "assignment_id",
            name="uq_sittings_course_id_account_id_assignment_id",
        ),
    )
    op.create_index(
        "ix_sittings_collected_at_course_id_assignment_id",
        "sittings",
        ["collected_at", "course_id", "assignment_id"],
        unique=False,
    )
    op.create_table(
        "tokens",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_tokens_account_id"),
        sa.PrimaryKeyConstraint("id", name="pk_tokens"),
        sa.UniqueConstraint("digest", name="uq_tokens_digest"),
    )
    op.create_index("ix_tokens_account_id", "tokens", ["account_id"], unique=False)
    op.create_table(
        "work",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("item_id", sa.String(), nullable=False),
        sa.Column("parameters", sa.LargeBinary(), nullable=True),
        sa.Column("hints_shown", sa.Integer(), nullable=False),
        sa.Column("solution_shown_at", sa.DateTime(), nullable=True),
        sa.Column("draft", sa.Text(), nullable=True),
        sa.Column("draft_saved_at", sa.DateTime(), nullable=True),
        sa.Column("draft_page", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_work_account_id"),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_work_course_id"),
        sa.PrimaryKeyConstraint("id", name="pk_work"),
        sa.UniqueConstraint(
            "course_id",
            "account_id",
            "assignment_id",
            "item_id",
            name="uq_work_course_id_account_id_assignment_id_item_id",
        ),
    )
    op.create_table(
        "added_times",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sitting_id", sa.Integer(), nullable=False),
        sa.Column("minutes", sa.Integer(), nullable=False),
        sa.Column("granted_by", sa.Integer(), nullable=False),
        sa.Column("granted_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["granted_by"], ["accounts.id"], name="fk_added_times_granted_by"),
        sa.ForeignKeyConstraint(["sitting_id"], ["sittings.id"], name="fk_added_times_sitting_id"),
        sa.PrimaryKeyConstraint("id", name="pk_added_times"),
    )
    op.create_index("ix_added_times_sitting_id", "added_times", ["sitting_id"], unique=False)
    op.create_table(
        "cached_marks",
        sa.Column("enrolment_id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("item_id", sa.String(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("points", sa.String(), nullable=True),
        sa.Column("out_of", sa.String(), nullable=False),
        sa.Column("standing", sa.String(), nullable=False),
        sa.Column("is_pending", sa.Boolean(), nullable=False),
        sa.Column("is_late", sa.Boolean(), nullable=False),
        sa.Column("is_overridden", sa.Boolean(), nullable=False),
        sa.Column("sort_key", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["enrolment_id"],
            ["enrolments.id"],
            name="fk_cached_marks_enrolment_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("enrolment_id", "assignment_id", "item_id", name="pk_cached_marks"),
        info={"cache": True},
    )
    op.create_index(
        "ix_cached_marks_column",
        "cached_marks",
        ["course_id", "assignment_id", "item_id", "sort_key", "is_pending", "enrolment_id"],
        unique=False,
    )
    op.create_table(
        "cached_students",
        sa.Column("enrolment_id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("name_key", sa.String(), nullable=False),
        sa.Column("group_key", sa.String(), nullable=False),
        sa.Column("search_key", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["enrolment_id"],
            ["enrolments.id"],
            name="fk_cached_students_enrolment_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("enrolment_id", name="pk_cached_students"),
        info={"cache": True},
    )
    op.create_index("ix_cached_students_course_id", "cached_students", ["course_id"], unique=False)
    op.create_table(
        "group_members",
        sa.Column("enrolment_id", sa.Integer(), nullable=False),
        sa.Column("group_name", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["enrolment_id"], ["enrolments.id"], name="fk_group_members_enrolment_id"
        ),
        sa.PrimaryKeyConstraint("enrolment_id", "group_name", name="pk_group_members"),
    )
    op.create_table(
        "lms_columns",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("link_id", sa.Integer(), nullable=False),
        sa.Column("url", sa.String(), nullable=False),
        sa.Column("assignment_id", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["link_id"], ["lms_links.id"], name="fk_lms_columns_link_id"),
        sa.PrimaryKeyConstraint("id", name="pk_lms_columns"),
        sa.UniqueConstraint("link_id", "url", name="uq_lms_columns_link_id_url"),
    )
    op.create_table(
        "lms_members",
        sa.Column("link_id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("role", sa.String(length=20), nullable=False),
        sa.Column("has_left", sa.Boolean(), nullable=False),
        sa.Column("withdrawn_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_lms_members_account_id"),
        sa.ForeignKeyConstraint(["link_id"], ["lms_links.id"], name="fk_lms_members_link_id"),
        sa.PrimaryKeyConstraint("link_id", "account_id", name="pk_lms_members"),
    )
    op.create_index("ix_lms_members_account_id", "lms_members", ["account_id"], unique=False)
    op.create_table(
        "published_items",
        sa.Column("publication_id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.String(), nullable=False),
        sa.Column("version_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["publication_id"], ["publications.id"], name="fk_published_items_publication_id"
        ),
        sa.ForeignKeyConstraint(
            ["version_id"], ["versions.id"], name="fk_published_items_version_id"
        ),
        sa.PrimaryKeyConstraint("publication_id", "item_id", name="pk_published_items"),
    )
    op.create_index(
        "ix_published_items_version_id", "published_items", ["version_id"], unique=False
    )
    op.create_table(
        "regraded_marks",
        sa.Column("regrade_id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("points_before", sa.String(), nullable=True),
        sa.Column("points_after", sa.String(), nullable=True),
        sa.Column("trend", sa.String(length=20), nullable=False),
        sa.Column("was_withheld", sa.Boolean(), nullable=False),
        sa.Column("read_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name="fk_regraded_marks_account_id"
        ),
        sa.ForeignKeyConstraint(
            ["regrade_id"], ["regrades.id"], name="fk_regraded_marks_regrade_id"
        ),
        sa.PrimaryKeyConstraint("regrade_id", "account_id", name="pk_regraded_marks"),
    )
    op.create_index("ix_regraded_marks_account_id", "regraded_marks", ["account_id"], unique=False)
    op.create_table(
        "remark_readings",
        sa.Column("remark_id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name="fk_remark_readings_account_id"
        ),
        sa.ForeignKeyConstraint(["remark_id"], ["remarks.id"], name="fk_remark_readings_remark_id"),
        sa.PrimaryKeyConstraint("remark_id", "account_id", name="pk_remark_readings"),
    )
    op.create_index(
        "ix_remark_readings_account_id", "remark_readings", ["account_id"], unique=False
    )
    op.create_table(
        "stale_marks",
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("enrolment_id", sa.Integer(), nullable=False),
        sa.Column("nonce", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["enrolment_id"],
            ["enrolments.id"],
            name="fk_stale_marks_enrolment_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("course_id", "enrolment_id", "nonce", name="pk_stale_marks"),
        info={"cache": True},
    )
    op.create_table(
        "submissions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("work_id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("idempotency_key", sa.String(), nullable=True),
        sa.Column("version_id", sa.String(), nullable=False),
        sa.Column("variant_index", sa.Integer(), nullable=False),
        sa.Column("attempts_allowed", sa.Integer(), nullable=True),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("is_collected", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_submissions_account_id"),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name="fk_submissions_version_id"),
        sa.ForeignKeyConstraint(["work_id"], ["work.id"], name="fk_submissions_work_id"),
        sa.PrimaryKeyConstraint("id", name="pk_submissions"),
        sa.UniqueConstraint(
            "account_id", "idempotency_key", name="uq_submissions_account_id_idempotency_key"
        ),
    )
    op.create_index("ix_submissions_work_id", "submissions", ["work_id"], unique=False)
    op.create_table(
        "attempts",
        sa.Column("work_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_attempts_submission_id"
        ),
        sa.ForeignKeyConstraint(["work_id"], ["work.id"], name="fk_attempts_work_id"),
        sa.PrimaryKeyConstraint("work_id", "number", name="pk_attempts"),
        sa.UniqueConstraint("submission_id", name="uq_attempts_submission_id"),
    )
    op.create_table(
        "behaviours",
        sa.Column("work_id", sa.Integer(), nullable=False),
        sa.Column("behaviour", sa.String(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_behaviours_submission_id"
        ),
        sa.ForeignKeyConstraint(["work_id"], ["work.id"], name="fk_behaviours_work_id"),
        sa.PrimaryKeyConstraint("work_id", "behaviour", "submission_id", name="pk_behaviours"),
    )
    op.create_index("ix_behaviours_submission_id", "behaviours", ["submission_id"], unique=False)
    op.create_table(
        "lms_scores",
        sa.Column("column_id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("progress", sa.String(length=20), nullable=False),
        sa.Column("points", sa.String(), nullable=True),
        sa.Column("out_of", sa.String(), nullable=True),
        sa.Column("due_at", sa.DateTime(), nullable=True),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("stamped_at", sa.DateTime(), nullable=True),
        sa.Column("sent_at", sa.DateTime(), nullable=True),
        sa.Column("fault", sa.String(length=20), nullable=True),
        sa.Column("fault_detail", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_lms_scores_account_id"),
        sa.ForeignKeyConstraint(["column_id"], ["lms_columns.id"], name="fk_lms_scores_column_id"),
        sa.PrimaryKeyConstraint("column_id", "account_id", name="pk_lms_scores"),
    )
    op.create_index("ix_lms_scores_account_id", "lms_scores", ["account_id"], unique=False)
    op.create_index("ix_lms_scores_due_at", "lms_scores", ["due_at"], unique=False)
    op.create_table(
        "markings",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("marker_id", sa.Integer(), nullable=False),
        sa.Column("marked_at", sa.DateTime(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["marker_id"], ["accounts.id"], name="fk_markings_marker_id"),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_markings_submission_id"
        ),
        sa.PrimaryKeyConstraint("submission_id", "number", name="pk_markings"),
    )
    op.create_table(
        "regrade_previews",
        sa.Column("regrade_id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("status", sa.String(length=20), nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("content", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["regrade_id"], ["regrades.id"], name="fk_regrade_previews_regrade_id"
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_regrade_previews_submission_id"
        ),
        sa.PrimaryKeyConstraint("regrade_id", "submission_id", name="pk_regrade_previews"),
    )
    op.create_index(
        "ix_regrade_previews_submission_id", "regrade_previews", ["submission_id"], unique=False
    )
    op.create_table(
        "regraded_submissions",
        sa.Column("regrade_id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("fate", sa.String(length=20), nullable=False),
        sa.Column("result_number", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["regrade_id"], ["regrades.id"], name="fk_regraded_submissions_regrade_id"
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_regraded_submissions_submission_id"
        ),
        sa.PrimaryKeyConstraint("regrade_id", "submission_id", name="pk_regraded_submissions"),
    )
    op.create_index(
        "ix_regraded_submissions_submission_id",
        "regraded_submissions",
        ["submission_id"],
        unique=False,
    )
    op.create_table(
        "results",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("version_id", sa.String(), nullable=False),
        sa.Column("status", sa.String(length=20), nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("graded_at", sa.DateTime(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_results_submission_id"
        ),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name="fk_results_version_id"),
        sa.PrimaryKeyConstraint("submission_id", "number", name="pk_results"),
    )
    op.create_index("ix_results_status", "results", ["status"], unique=False)
    op.create_index("ix_results_version_id", "results", ["version_id"], unique=False)
