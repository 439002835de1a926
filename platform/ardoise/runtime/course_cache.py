"""Reads what was published. It never changes, so it is cached by id."""

from decimal import Decimal
from functools import lru_cache

from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.orm import Session

from ardoise.runtime.course import Course, Item
from ardoise.storage.database import Database
from ardoise.storage.models import PublicationRow, PublishedItemRow, VersionRow
from ardoise.storage.statements import execute
from ardoise_graders.base.messages import storable
from ardoise_graders.items.course import Outline
from ardoise_graders.items.version import Version

CACHED_COURSES = 64
CACHED_VERSIONS = 256

_LATEST = select(func.max(PublicationRow.id)).filter_by(course_id=bindparam("course_id"))


class CourseCache:
    """Checks no right: views go through the features, which do."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._publication = lru_cache(CACHED_COURSES)(self._load_publication)
        self.version = lru_cache(CACHED_VERSIONS)(self._load_version)

    def course(self, session: Session, course_id: str) -> Course | None:
        """The live course, looked up each time since any process may publish."""
        publication_id = execute(session, _LATEST, course_id=storable(course_id)).scalar()
        return None if publication_id is None else self._publication(publication_id)

    def _load_publication(self, publication_id: int) -> Course:
        with self._database.reading() as session:
            row = session.get_one(PublicationRow, publication_id)
            outline, base_id = row.outline, row.base_id
            listed = (
                select(PublishedItemRow.item_id, VersionRow)
                .join(VersionRow)
                .where(PublishedItemRow.publication_id.in_(_since_base(row)))
                .order_by(PublishedItemRow.publication_id)
            )
            items = {item_id: _item(item_id, each) for item_id, each in session.execute(listed)}
        if base_id is None:
            return Course(Outline.model_validate_json(outline), items)
        base = self._publication(base_id)
        own = Outline.model_validate_json(outline) if outline else base.outline
        return Course(own, {**base.items, **items})

    def _load_version(self, version_id: str) -> Version:
        with self._database.reading() as session:
            content = session.scalars(select(VersionRow.content).filter_by(id=version_id)).one()
        return Version.from_bytes(content)


def _since_base(row: PublicationRow) -> Select[int]:
    first = row.id if row.base_id is None else row.base_id + 1
    of_course = select(PublicationRow.id).filter_by(course_id=row.course_id)
    return of_course.where(PublicationRow.id.between(first, row.id))


def _item(item_id: str, row: VersionRow) -> Item:
    return Item(item_id, row.id, row.kind, row.title, Decimal(row.points), row.takes_answers)
