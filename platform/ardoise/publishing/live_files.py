"""The files of the live course. A publication writes only those that changed."""

import hashlib
import posixpath
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from ardoise.storage.models.courses import CourseFileRow
from ardoise_graders.items.course import CompiledCourse

ABSENT = ""
"""The digest of a file that does not exist."""

FileChanges = Mapping[str, bytes | None]
"""By path, with forward slashes, from the course's folder. None removes a file."""


@dataclass(frozen=True)
class Sources:
    files: FileChanges
    is_whole: bool = True
    """If so, a live file that is not among them is removed."""


def digest_of(content: bytes | None) -> str:
    return ABSENT if content is None else hashlib.sha256(content).hexdigest()


def live_file(session: Session, course_id: str, path: str) -> bytes | None:
    return session.scalar(select(CourseFileRow.content).filter_by(course_id=course_id, path=path))


def live_files(session: Session, course_id: str) -> dict[str, bytes]:
    files = select(CourseFileRow.path, CourseFileRow.content).filter_by(course_id=course_id)
    return dict(session.execute(files).all())


def live_digests(
    session: Session, course_id: str, paths: Collection[str] | None = None
) -> dict[str, str]:
    files = select(CourseFileRow.path, CourseFileRow.digest).filter_by(course_id=course_id)
    if paths is not None:
        files = files.where(CourseFileRow.path.in_(paths))
    return dict(session.execute(files).all())


def live_fingerprints(session: Session, course_id: str) -> dict[str, str]:
    """By item id: the hash of the sources that its live version was last compiled from."""
    rows = select(CourseFileRow.item_id, CourseFileRow.fingerprint).filter_by(course_id=course_id)
    return {item: mark for item, mark in session.execute(rows) if item and mark}


def items_using(session: Session, course_id: str, path: str) -> list[str]:
    """The paths of the live items that name this file."""
    names_it = CourseFileRow.uses.contains(f"\n{path}\n", autoescape=True)
    items = select(CourseFileRow.path).filter_by(course_id=course_id).where(names_it)
    return list(session.scalars(items))


def store_files(session: Session, compiled: CompiledCourse, sources: Sources) -> FileChanges:
    """Returns the files that really changed."""
    course_id = compiled.outline.id
    before = live_digests(session, course_id, None if sources.is_whole else sources.files.keys())
    files = {**dict.fromkeys(before), **sources.files}
    changed = {
        path: new for path, new in files.items() if digest_of(new) != before.get(path, ABSENT)
    }
    for path in changed.keys() & before.keys():
        session.execute(delete(CourseFileRow).filter_by(course_id=course_id, path=path))
    session.add_all(
        CourseFileRow(course_id=course_id, path=path, digest=digest_of(new), content=new)
        for path, new in changed.items()
        if new is not None
    )
    session.flush()
    _index_items(session, compiled, sources.is_whole)
    return changed


def _index_items(session: Session, compiled: CompiledCourse, is_whole: bool) -> None:
    course_id = compiled.outline.id
    rows = select(CourseFileRow.path, CourseFileRow.fingerprint).filter_by(course_id=course_id)
    if not is_whole:
        rows = rows.where(CourseFileRow.path.in_([each.file for each in compiled.origins.values()]))
    stored = dict(session.execute(rows).all())
    news = []
    for item_id, origin in compiled.origins.items():
        if stored.get(origin.file, origin.fingerprint) != origin.fingerprint:
            version, folder = compiled.versions[item_id], posixpath.dirname(origin.file)
            named = (*version.asset_paths, *version.files)
            uses = (posixpath.normpath(posixpath.join(folder, each)) for each in named)
            news.append(
                {"course_id": course_id, "path": origin.file, "item_id": item_id}
                | {"fingerprint": origin.fingerprint, "uses": "\n".join(("", *uses, ""))}
            )
    if news:
        session.execute(update(CourseFileRow), news)
