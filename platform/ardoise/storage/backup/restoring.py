"""Brings a backup back, in one transaction: at its own schema first, then migrated."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import Table, func, insert, select, text
from sqlalchemy.orm import Session

from ardoise.base.errors import CannotProceed, NeedsConsent
from ardoise.storage.backup.archive import Record, TableStart, read_archive, verify_archive
from ardoise.storage.location import Location
from ardoise.storage.revisions import (
    REVISION_TABLE,
    refuse_if_newer,
    stored_revision,
    stored_tables,
    upgrade,
)

HEADLINE_TABLES = ("courses", "accounts", "submissions")

_BATCH_ROWS = 1000
_BATCH_BYTES = 4_000_000


def restore(location: Location, path: Path, *, has_consent: bool = False) -> Counter[str]:
    """Returns the rows of each table. It may replace newer data: that is how to undo an upgrade."""
    revision = verify_archive(path)
    refuse_if_newer(revision, str(path))
    with closing(location.connect()) as database, database.altering() as session:
        if not database.shut_others_out(session):
            raise CannotProceed("This data is in use. Stop every server and worker first.")
        if stored_revision(session):
            _drop_everything(session, has_consent)
        upgrade(session, revision)
        counts = _load(session, read_archive(path))
        database.resume_numbering(session)
        upgrade(session)
    return counts


def describe_counts(counts: Counter[str]) -> str:
    return ", ".join(
        f"{counts[name]} {name.removesuffix('s') if counts[name] == 1 else name}"
        for name in HEADLINE_TABLES
    )


def _drop_everything(session: Session, has_consent: bool) -> None:
    tables = stored_tables(session)
    counts = Counter(
        {
            table.name: session.scalars(select(func.count()).select_from(table)).one()
            for table in tables
            if table.name in HEADLINE_TABLES
        }
    )
    if counts.total() and not has_consent:
        raise NeedsConsent([f"The data that is here now is lost: {describe_counts(counts)}."])
    for table in reversed(tables):
        table.drop(session.connection())
    session.execute(text(f"DROP TABLE {REVISION_TABLE}"))


def _load(session: Session, records: Iterator[Record]) -> Counter[str]:
    tables: dict[str, Table] = {table.name: table for table in stored_tables(session)}
    # A migration may have put rows in them, which the backup has too.
    for table in reversed(tables.values()):
        session.execute(table.delete())
    counts: Counter[str] = Counter()
    for name, rows in _batches(records):
        session.execute(insert(tables[name]), rows)
        counts[name] += len(rows)
    return counts


def _batches(records: Iterator[Record]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    table = TableStart("", ())
    rows: list[dict[str, Any]] = []
    size = 0
    for record in records:
        is_full = len(rows) == _BATCH_ROWS or size > _BATCH_BYTES
        if rows and (is_full or isinstance(record, TableStart)):
            yield table.name, rows
            rows, size = [], 0
        if isinstance(record, TableStart):
            table = record
        else:
            rows.append(dict(zip(table.columns, record, strict=True)))
            size += sum(len(value) for value in record if isinstance(value, str | bytes))
    if rows:
        yield table.name, rows
