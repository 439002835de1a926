"""Brings a database to this release's schema."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from ardoise.errors import CannotProceed
from ardoise.storage.bundled import bundled
from ardoise.storage.database import Database


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    """All or nothing. Data from a newer release is refused, untouched."""
    config = alembic_config()
    scripts = ScriptDirectory.from_config(config)
    with database.reading() as session:
        revision = MigrationContext.configure(session.connection()).get_current_revision()
    if revision == scripts.get_current_head():
        return
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise CannotProceed(
            f"This data was written by a newer Ardoise (schema {revision}). Upgrade to open it."
        )
    with database.writing() as session:
        config.attributes["connection"] = session.connection()
        command.upgrade(config, "head")
