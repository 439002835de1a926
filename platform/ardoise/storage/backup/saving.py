"""Writes a backup, a few rows at a time."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sqlalchemy import LargeBinary, Table, select
from sqlalchemy.orm import Session

from ardoise.base.errors import CannotProceed
from ardoise.storage.backup.archive import Record, TableStart, is_archive, write_archive
from ardoise.storage.location import Location
from ardoise.storage.private_file import private_file
from ardoise.storage.revisions import refuse_if_newer, stored_revision, stored_tables

_NO_DATA = "There is nothing to back up here. Check --data, or ARDOISE_DATABASE_URL."


def back_up(location: Location, path: Path) -> Counter[str]:
    """The data as it is, which is never created or migrated. Returns the rows of each table."""
    if path.is_file() and path.stat().st_size and not is_archive(path):
        raise CannotProceed(f"{path} exists, and is not an earlier backup. Choose another name.")
    if not location.url and location.folder and not location.folder.database_file.exists():
        raise CannotProceed(_NO_DATA)
    with closing(location.connect()) as database, database.reading() as session:
        return save(session, path)


def save(session: Session, path: Path) -> Counter[str]:
    revision = stored_revision(session)
    if revision is None:
        raise CannotProceed(_NO_DATA)
    refuse_if_newer(revision, "This data")
    counts: Counter[str] = Counter()
    with private_file(path) as file:
        write_archive(file, revision, _records(session, counts))
    return counts


def _records(session: Session, counts: Counter[str]) -> Iterator[Record]:
    for table in stored_tables(session):
        yield TableStart(str(table.name), [str(column.name) for column in table.columns])
        rows = select(table).order_by(*table.primary_key)
        with session.execute(rows.execution_options(yield_per=_rows_at_once(table))) as result:
            for row in result:
                counts[table.name] += 1
                yield tuple(row)


def _rows_at_once(table: Table) -> int:
    """A row that must hold bytes may hold a whole item, with its assets."""
    is_bulky = any(isinstance(each.type, LargeBinary) and not each.nullable for each in table.c)
    return 4 if is_bulky else 500
