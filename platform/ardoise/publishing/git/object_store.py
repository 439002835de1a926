"""One course's git objects, in the database."""

from collections.abc import Collection, Iterable, Iterator
from typing import TypeVar

from dulwich.object_store import BaseObjectStore
from dulwich.objects import Commit, ObjectID, RawObjectID, ShaFile
from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session

from ardoise.storage.models.history import GitObjectRow

_IDS_AT_ONCE = 500
_Object = TypeVar("_Object", bound=ShaFile)


class DatabaseObjectStore(BaseObjectStore):
    """Within one transaction."""

    def __init__(self, session: Session, course_id: str) -> None:
        super().__init__()
        self.session, self.course_id = session, course_id
        self._is_ours = GitObjectRow.course_id == course_id

    def get_raw(self, name: RawObjectID | ObjectID) -> tuple[int, bytes]:
        found = select(GitObjectRow.type, GitObjectRow.content).filter_by(id=name.decode())
        if row := self.session.execute(found.where(self._is_ours)).first():
            return row.type, row.content
        raise KeyError(name)

    def load(self, kind: type[_Object], object_id: ObjectID) -> _Object:
        found = self[object_id]
        assert isinstance(found, kind)
        return found

    def load_all(self, ids: Collection[ObjectID]) -> Iterator[ShaFile]:
        """In any order, and a few at a time, since each may be large."""
        rows = select(GitObjectRow.type, GitObjectRow.content).execution_options(yield_per=4)
        for batch in _batches(ids):
            found = self.session.execute(rows.where(self._is_ours, GitObjectRow.id.in_(batch)))
            yield from (ShaFile.from_raw_string(*row) for row in found)

    def parents(self) -> dict[ObjectID, list[ObjectID]]:
        """Of every commit."""
        rows = select(GitObjectRow.content).where(self._is_ours).filter_by(type=Commit.type_num)
        return {
            each.id: each.parents for each in map(Commit.from_string, self.session.scalars(rows))
        }

    def types_and_sizes(self, ids: Collection[ObjectID]) -> dict[ObjectID, tuple[int, int]]:
        """Of those that are stored."""
        rows = select(GitObjectRow.id, GitObjectRow.type, func.length(GitObjectRow.content))
        return {
            ObjectID(name.encode()): (kind, size)
            for batch in _batches(ids)
            for name, kind, size in self.session.execute(
                rows.where(self._is_ours, GitObjectRow.id.in_(batch))
            )
        }

    def add_all(self, objects: Iterable[ShaFile]) -> None:
        by_id = {each.id: each for each in objects}
        rows = [
            {"course_id": self.course_id, "id": name.decode(), "type": by_id[name].type_num}
            | {"content": by_id[name].as_raw_string()}
            for name in sorted(by_id.keys() - self.types_and_sizes(by_id).keys())
        ]
        if rows:
            self.session.execute(insert(GitObjectRow), rows)


def _batches(ids: Collection[ObjectID]) -> Iterator[list[str]]:
    names = [each.decode() for each in ids]
    return (names[start : start + _IDS_AT_ONCE] for start in range(0, len(names), _IDS_AT_ONCE))
