"""Where a site's data is: a folder with SQLite in it, or a PostgreSQL database."""

from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from ardoise.base.errors import CannotProceed
from ardoise.base.process_group import ProcessGroup
from ardoise.storage.data_folder import DataFolder
from ardoise.storage.database import Database
from ardoise.storage.sqlite import SqliteDatabase

URL_VARIABLE = "ARDOISE_DATABASE_URL"

_DRIVER = "postgresql+psycopg"
_SCHEMES = ("postgres", "postgresql", _DRIVER)


@dataclass(frozen=True)
class Location:
    path: Path | None
    url: str | None = field(default=None, repr=False)
    """With one, the folder only receives the backups that upgrades make."""

    @property
    def folder(self) -> DataFolder | None:
        return DataFolder(self.path) if self.path else None

    def connect(self, group: ProcessGroup | None = None) -> Database:
        if self.url:
            return _connect_to_postgres(parse_url(self.url))
        if self.folder is None:
            raise CannotProceed(f"Say where the data is, with --data DIR or {URL_VARIABLE}.")
        self.folder.prepare()
        return SqliteDatabase(self.folder.database_file, group)


def parse_url(text: str) -> URL:
    """No error quotes the text, which holds a password."""
    refusal = CannotProceed(
        f"{URL_VARIABLE} must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
        "In the password, write @ as %40 and % as %25. For SQLite, unset it."
    )
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise refusal from None
    # After a bare @, the rest of a password would pass for a host or a name, which errors quote.
    after_login = [url.host or "", url.database or "", *url.query, *map(str, url.query.values())]
    has_bare_at = url.password and "@" in "".join(after_login)
    if url.drivername not in _SCHEMES or not url.database or has_bare_at:
        raise refusal
    return url.set(drivername=_DRIVER)


def _connect_to_postgres(url: URL) -> Database:
    if not (find_spec("psycopg") and find_spec("procrastinate")):
        raise CannotProceed(
            f"{URL_VARIABLE} is set, and PostgreSQL needs more packages. "
            "In Ardoise's source folder, run `pip install '.[postgres]'`."
        )
    from ardoise.storage.postgres import PostgresDatabase

    return PostgresDatabase(url)
