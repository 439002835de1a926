"""A zip or a folder replaces every file, so an old one would undo what was edited on the server."""

import json
from collections.abc import Iterator

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.base.wording import Wording, say
from ardoise.publishing.live_files import ABSENT, Sources, digest_of, live_digests
from ardoise.storage.models.history import CourseCommitRow, PublishedFrom

FILES_SHOWN = 10
_FILE_BY_FILE = (PublishedFrom.EDITOR, PublishedFrom.PUSH)


def overwrites(session: Session, course_id: str, sources: Sources) -> Iterator[Wording]:
    """Of the files that the editor or a push has changed since the last zip or folder."""
    last_whole = (
        select(func.coalesce(func.max(CourseCommitRow.id), 0))
        .filter_by(course_id=course_id)
        .where(CourseCommitRow.published_from.not_in(_FILE_BY_FILE))
    )
    since = select(CourseCommitRow.files).filter_by(course_id=course_id)
    commits = session.scalars(since.where(CourseCommitRow.id > session.scalars(last_whole).one()))
    edited = {path for files in commits for path in json.loads(files)}
    live = live_digests(session, course_id) if edited else {}
    paths = sorted(p for p in edited if digest_of(sources.files.get(p)) != live.get(p, ABSENT))
    if paths:
        yield say(
            "This replaces what was published from the editor or with git, in {files}. "
            "Check that your files have those changes.",
            files=(*paths[:FILES_SHOWN], *(["…"] if paths[FILES_SHOWN:] else [])),
            paths=paths,  # Consent is for them all.
        )
