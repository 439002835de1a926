"""Brings a database to this release's schema."""

import logging

from sqlalchemy.orm import Session

from ardoise.base.errors import CannotProceed
from ardoise.storage.backup.saving import save
from ardoise.storage.data_folder import DataFolder
from ardoise.storage.database import Database
from ardoise.storage.revisions import known_revisions, refuse_if_newer, stored_revision, upgrade

logger = logging.getLogger(__name__)


def migrate(database: Database, folder: DataFolder | None) -> None:
    """All or nothing, after a backup. Data from a newer release is refused, untouched."""
    with database.reading() as session:
        if _is_current(stored_revision(session)):
            return
    with database.altering() as session:
        # Asked again: a process that started at the same time may have done it since.
        revision = stored_revision(session)
        if _is_current(revision):
            return
        if revision is not None:
            _require_older_releases_stopped(database, session)
            _back_up(session, revision, folder)
        upgrade(session)


def _is_current(revision: str | None) -> bool:
    if revision == known_revisions()[0]:
        return True
    refuse_if_newer(revision, "This data")
    return False


def _require_older_releases_stopped(database: Database, session: Session) -> None:
    if not database.shut_others_out(session):
        raise CannotProceed(
            "This data needs an upgrade, and an older Ardoise is still using it. "
            "Stop every server and worker, then try again."
        )


def _back_up(session: Session, revision: str, folder: DataFolder | None) -> None:
    if folder is None:
        raise CannotProceed(
            "This database needs an upgrade, which starts with a backup. "
            "Run this command once with --data DIR, to say where that goes."
        )
    folder.prepare_backups()
    file = folder.backups / f"schema-{revision}.backup"
    save(session, file)
    logger.warning("Upgrading the data. It was first backed up to %s", file)
