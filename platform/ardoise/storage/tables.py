"""The tables as a database has them, whichever release made them."""

from sqlalchemy import MetaData, Table
from sqlalchemy.orm import Session

REVISION_TABLE = "alembic_version"
QUEUE_PREFIX = "procrastinate_"


def holds_data(table_name: str) -> bool:
    """The queue is excluded: pending work follows from the other tables."""
    return table_name != REVISION_TABLE and not table_name.startswith(QUEUE_PREFIX)


def stored_tables(session: Session) -> list[Table]:
    """Each comes after those that it points to."""
    metadata = MetaData()
    metadata.reflect(session.connection(), only=lambda name, _: holds_data(name))
    return metadata.sorted_tables
