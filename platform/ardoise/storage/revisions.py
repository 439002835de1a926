"""The schemas that this release knows, which one a database has, and its tables."""

from sqlalchemy import MetaData, Table, column, inspect, select, table
from sqlalchemy.orm import Session

from ardoise.base.errors import CannotProceed
from ardoise.storage.bundled import bundled

_ALWAYS_THERE = frozenset({"accounts", "courses", "submissions"})
REVISION_TABLE = "alembic_version"
QUEUE_PREFIX = "procrastinate_"
_VERSION = table(REVISION_TABLE, column("version_num"))


def known_revisions() -> list[str]:
    """The latest comes first. A migration's file name starts with its revision."""
    scripts = (bundled("migrations") / "versions").glob("[!._]*.py")
    return sorted((script.stem.partition("_")[0] for script in scripts), reverse=True)


def holds_data(table_name: str) -> bool:
    """The queue is excluded: pending work follows from the other tables."""
    return table_name != REVISION_TABLE and not table_name.startswith(QUEUE_PREFIX)


def stored_tables(session: Session) -> list[Table]:
    """Each comes after those that it points to."""
    metadata = MetaData()
    metadata.reflect(session.connection(), only=lambda name, _: holds_data(name))
    return metadata.sorted_tables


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
