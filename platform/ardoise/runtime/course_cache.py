"""Reads what was published. It never changes, so it is cached by id."""

from decimal import Decimal
from functools import lru_cache

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from ardoise.runtime.course import Course, Item
from ardoise.storage.database import Database
from ardoise.storage.models import PublicationRow, PublishedItemRow, VersionRow
from ardoise.storage.prepared import PreparedStatement
from ardoise_graders.base.messages import storable
from ardoise_graders.items.course import Outline
from ardoise_graders.items.version import Version

CACHED_COURSES = 64
CACHED_VERSIONS = 256

_LATEST = PreparedStatement(
    select(func.max(PublicationRow.id)).filter_by(course_id=bindparam("course_id"))
)


class CourseCache:
    """Checks no right: views go through the features, which do."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._publication = lru_cache(CACHED_COURSES)(self._load_publication)
        self.version = lru_cache(CACHED_VERSIONS)(self._load_version)

    def course(self, session: Session, course_id: str) -> Course | None:
        """The live course, looked up each time since any process may publish."""
        publication_id = _LATEST.scalar(session, course_id=storable(course_id))
        return None if publication_id is None else self._publication(publication_id)

    def _load_publication(self, publication_id: int) -> Course:
        listed = (
            select(PublishedItemRow.item_id, VersionRow)
            .join(VersionRow)
            .where(PublishedItemRow.publication_id == publication_id)
        )
        with self._database.reading() as session:
            outline = session.get_one(PublicationRow, publication_id).outline
            items = {item_id: _item(item_id, row) for item_id, row in session.execute(listed)}
        return Course(Outline.model_validate_json(outline), items)

    def _load_version(self, version_id: str) -> Version:
        with self._database.reading() as session:
            content = session.scalars(select(VersionRow.content).filter_by(id=version_id)).one()
        return Version.from_bytes(content)


def _item(item_id: str, row: VersionRow) -> Item:
    return Item(item_id, row.id, row.kind, row.title, Decimal(row.points), row.takes_answers)
