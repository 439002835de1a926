"""Whether the database answers, and takes writes."""

import os

from sqlalchemy import select

from ardoise.storage.database import Database
from ardoise.storage.models.secrets import SecretRow

_PROBE_BYTES = 100_000


def check_storage(database: Database) -> None:
    """Raises `StorageUnavailable`. It writes only to find out whether a failure has ended."""
    with database.reading() as session:
        session.scalar(select(SecretRow.name).limit(1))
    if database.has_refused_a_write:
        with database.writing() as session:
            # Random, since PostgreSQL would compress anything else into the room that is left.
            probe = SecretRow(name="probe", value=os.urandom(_PROBE_BYTES))
            session.add(probe)
            session.flush()
            session.delete(probe)
        database.has_refused_a_write = False
