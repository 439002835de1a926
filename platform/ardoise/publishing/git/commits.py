"""Every publication moves `main`, in the transaction that makes it live."""

import json
import re
from dataclasses import dataclass
from datetime import datetime

from dulwich.objects import Blob, Commit, ObjectID, ShaFile
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.policy.access import CourseContext
from ardoise.policy.courses import teachers_context
from ardoise.publishing.git.object_store import DatabaseObjectStore
from ardoise.publishing.git.trees import BlobIds, changed_tree, is_reserved_name
from ardoise.publishing.live_files import FileChanges, live_files
from ardoise.runtime.site import Site
from ardoise.storage.models import PublicationRow
from ardoise.storage.models.history import CourseCommitRow, PublishedFrom

MAIN = b"refs/heads/main"
_SERVER = b"Ardoise <ardoise>"
_BODIES = {
    PublishedFrom.EDITOR: "Published from the editor.",
    PublishedFrom.ZIP: "Published from a zip.",
    PublishedFrom.COMMAND: "Published with `ardoise publish`.",
    PublishedFrom.EARLIER: "The files that were live when the history began.",
}


@dataclass(frozen=True)
class Publisher:
    published_from: PublishedFrom
    account: Account | None = None
    pushed: ObjectID | None = None
    """The commit, already stored, if it is a push."""


BY_COMMAND = Publisher(PublishedFrom.COMMAND)


def head_of(session: Session, course_id: str) -> ObjectID | None:
    rows = select(CourseCommitRow.commit_id).filter_by(course_id=course_id)
    head = session.scalar(rows.order_by(CourseCommitRow.id.desc()).limit(1))
    return ObjectID(head.encode()) if head else None


def open_repository(
    site: Site, viewer: Account, course_id: str
) -> tuple[CourseContext, ObjectID | None]:
    """With where `main` is. For the course's teachers only, since files hold the keys."""
    with site.database.reading() as session:
        context = teachers_context(site, session, viewer, course_id)
        if head := head_of(session, context.course.id):
            return context, head
    with site.database.writing() as session:
        start_history(session, context.course.id)
        return context, head_of(session, context.course.id)


def start_history(session: Session, course_id: str) -> None:
    """Gives its first commit to a course that an earlier release published."""
    if head_of(session, course_id) is None and (files := live_files(session, course_id)):
        latest = select(func.max(PublicationRow.published_at)).filter_by(course_id=course_id)
        earlier = Publisher(PublishedFrom.EARLIER)
        record_commit(session, course_id, files, earlier, session.scalars(latest).one())


def record_commit(
    session: Session, course_id: str, files: FileChanges, publisher: Publisher, now: datetime
) -> None:
    """`files` are the live files that changed. The tree's others stay. Raises `Declined`."""
    blobs = {
        path: None if content is None else Blob.from_string(content)
        for path, content in files.items()
        if not any(map(is_reserved_name, path.encode().split(b"/")))
    }
    ids = {path: None if blob is None else blob.id for path, blob in blobs.items()}
    commit_id = publisher.pushed
    if commit_id is None:
        store = DatabaseObjectStore(session, course_id)
        made: list[ShaFile] = [blob for blob in blobs.values() if blob is not None]
        commit = _commit(store, ids, publisher, now, made)
        store.add_all([*made, commit])
        commit_id = commit.id
    row = CourseCommitRow(
        course_id=course_id,
        commit_id=commit_id.decode(),
        author_id=publisher.account and publisher.account.id,
        published_from=publisher.published_from,
        published_at=now,
        files=json.dumps({path: blob and blob.decode() for path, blob in sorted(ids.items())}),
    )
    session.add(row)
    session.flush()


def _commit(
    store: DatabaseObjectStore,
    blobs: BlobIds,
    publisher: Publisher,
    now: datetime,
    made: list[ShaFile],
) -> Commit:
    head = head_of(store.session, store.course_id)
    tree = changed_tree(store, head and store.load(Commit, head).tree, blobs, made)
    made.append(tree)
    commit = Commit()
    commit.tree, commit.parents = tree.id, [head] if head else []
    commit.author, commit.committer = _identity(publisher.account), _SERVER
    commit.author_time = commit.commit_time = int(now.timestamp())
    commit.author_timezone = commit.commit_timezone = 0
    commit.message = f"{_subject(blobs)}\n\n{_BODIES[publisher.published_from]}\n".encode()
    return commit


def _identity(account: Account | None) -> bytes:
    if account is None:
        return _SERVER
    name, login = (re.sub("[<>\0-\x1f]", "", each) for each in (account.name, account.login))
    return f"{name.strip() or login} <{login}>".encode()


def _subject(blobs: BlobIds) -> str:
    if not blobs:
        return "Compile the same files again"
    verb = "Publish" if any(blobs.values()) else "Remove"
    return f"{verb} {', '.join(sorted(blobs)) if len(blobs) <= 3 else f'{len(blobs)} files'}"
