"""The schemas that this release knows, and which one a database has."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect
from sqlalchemy.orm import Session

from ardoise.base.errors import CannotProceed
from ardoise.storage.bundled import bundled
from ardoise.storage.tables import holds_data

_ALWAYS_THERE = frozenset({"accounts", "courses", "submissions"})


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    return config


def known_revisions() -> list[str]:
    """The latest comes first."""
    scripts = ScriptDirectory.from_config(alembic_config())
    return [script.revision for script in scripts.walk_revisions()]


def stored_revision(session: Session) -> str | None:
    """None for an empty database. Another program's is refused: a restore would empty it."""
    connection = session.connection()
    revision = MigrationContext.configure(connection).get_current_revision()
    names = set(filter(holds_data, inspect(connection).get_table_names()))
    if (revision or names) and not (revision and names >= _ALWAYS_THERE):
        raise CannotProceed(
            "This database holds tables that Ardoise did not make. Give it a database of its own."
        )
    return revision


def refuse_if_newer(revision: str | None, what: str) -> None:
    if revision and revision not in known_revisions():
        raise CannotProceed(
            f"{what} was written by a newer Ardoise (schema {revision}). Upgrade to open it."
        )


def upgrade(session: Session, revision: str = "head") -> None:
    config = alembic_config()
    config.attributes["connection"] = session.connection()
    command.upgrade(config, revision)
