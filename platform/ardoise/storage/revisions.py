"""The schemas that this release knows, and which one a database has."""

from sqlalchemy import column, inspect, select, table
from sqlalchemy.orm import Session

from ardoise.base.errors import CannotProceed
from ardoise.storage.bundled import bundled
from ardoise.storage.tables import holds_data

_ALWAYS_THERE = frozenset({"accounts", "courses", "submissions"})
_VERSION = table("alembic_version", column("version_num"))


def known_revisions() -> list[str]:
    """The latest comes first. A migration's file name starts with its revision."""
    scripts = (bundled("migrations") / "versions").glob("[!._]*.py")
    return sorted((script.stem.partition("_")[0] for script in scripts), reverse=True)


def stored_revision(session: Session) -> str | None:
    """None for an empty database. Another program's is refused: a restore would empty it."""
    connection = session.connection()
    tables = inspect(connection).get_table_names()
    revision = connection.scalar(select(_VERSION)) if _VERSION.name in tables else None
    names = set(filter(holds_data, tables))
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
    # Imported late: most commands find the schema current, and Alembic is slow to load.
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    config.attributes["connection"] = session.connection()
    command.upgrade(config, revision)
