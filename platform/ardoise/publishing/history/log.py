"""A course's publications, and what each one changed."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from dulwich.diff_tree import tree_changes
from dulwich.objects import Blob, Commit, ObjectID
from dulwich.walk import Walker
from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.base.errors import NotFound
from ardoise.policy.access import CourseContext
from ardoise.publishing.git.commits import head_of, open_repository
from ardoise.publishing.git.object_store import DatabaseObjectStore
from ardoise.publishing.history.diff import DiffLine, diff_lines
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow
from ardoise.storage.models.history import CourseCommitRow, PublishedFrom
from ardoise_graders.base.messages import storable
from ardoise_graders.base.names import composed
from ardoise_graders.items.limits import TEXT_BYTES

PAGE_SIZE = 50
MAX_SHOWN_COMMITS = 50
MAX_SHOWN_DIFFS = 30
MAX_SHOWN_LINES = 2_000
"""Once a page has this many, its other files are links."""


@dataclass(frozen=True)
class HistoryEntry:
    number: int
    commit_id: str
    author: str | None
    published_from: PublishedFrom
    published_at: datetime
    paths: Sequence[str]
    """Of the live files that changed."""
    subject: str | None
    """Of a pushed commit."""
    is_live: bool


@dataclass(frozen=True)
class PublicationLog:
    context: CourseContext
    entries: Sequence[HistoryEntry]
    has_older: bool


@dataclass(frozen=True)
class FileDiff:
    path: str
    is_added: bool
    is_removed: bool
    is_shown: bool
    lines: Sequence[DiffLine] | None
    """None if it is not shown, or is not a text of a readable length."""


@dataclass(frozen=True)
class HistoryChange:
    context: CourseContext
    entry: HistoryEntry
    previous_id: str | None
    commits: Sequence[tuple[str, str]]
    """The author and the message of each pushed commit."""
    files: Sequence[FileDiff]


def open_history(site: Site, viewer: Account, course_id: str, before: int = 0) -> PublicationLog:
    """The latest first, from before the entry of this number, if one is given."""
    context, _ = open_repository(site, viewer, course_id)
    with site.database.reading() as session:
        rows = _rows_before(session, context.course.id, before, PAGE_SIZE + 1)
        store = DatabaseObjectStore(session, context.course.id)
        head = head_of(session, context.course.id)
        entries = [_entry(store, row, head) for row in rows[:PAGE_SIZE]]
        return PublicationLog(context, entries, len(rows) > PAGE_SIZE)


def open_change(
    site: Site, viewer: Account, course_id: str, commit_id: str, only: str | None = None
) -> HistoryChange:
    """With a path, it shows that file alone."""
    context, head = open_repository(site, viewer, course_id)
    with site.database.reading() as session:
        store = DatabaseObjectStore(session, context.course.id)
        row = commit_row(session, context.course.id, commit_id)
        earlier = _rows_before(session, context.course.id, row.id, 1)
        old = _commit(store, earlier[0]) if earlier else None
        new, commits = _commit(store, row), []
        if row.published_from is PublishedFrom.PUSH:
            walker = Walker(store, [new.id], exclude=[old.id] if old else [])
            for each in islice(walker, MAX_SHOWN_COMMITS):
                author = _text(each.commit.author).partition(" <")[0]
                commits.append((author, _text(each.commit.message)))
        files = list(_diffs(store, old.tree if old else None, new.tree, only))
        previous_id = earlier[0].commit_id if earlier else None
        return HistoryChange(context, _entry(store, row, head), previous_id, commits, files)


def commit_row(session: Session, course_id: str, commit_id: str) -> CourseCommitRow:
    rows = select(CourseCommitRow).filter_by(course_id=course_id, commit_id=storable(commit_id))
    if row := session.scalar(rows):
        return row
    raise NotFound


def _rows_before(
    session: Session, course_id: str, number: int, count: int
) -> Sequence[CourseCommitRow]:
    rows = select(CourseCommitRow).filter_by(course_id=course_id)
    if number:
        rows = rows.where(CourseCommitRow.id < number)
    return session.scalars(rows.order_by(CourseCommitRow.id.desc()).limit(count)).all()


def _commit(store: DatabaseObjectStore, row: CourseCommitRow) -> Commit:
    return store.load(Commit, ObjectID(row.commit_id.encode()))


def _text(written: bytes | None) -> str:
    return storable((written or b"")[:2000].decode(errors="replace")).strip()


def _entry(store: DatabaseObjectStore, row: CourseCommitRow, head: ObjectID | None) -> HistoryEntry:
    author = store.session.get(AccountRow, row.author_id) if row.author_id else None
    is_pushed = row.published_from is PublishedFrom.PUSH
    return HistoryEntry(
        number=row.id,
        commit_id=row.commit_id,
        author=author.name if author else None,
        published_from=row.published_from,
        published_at=row.published_at,
        paths=list(json.loads(row.files)),
        subject=_text(_commit(store, row).message).partition("\n")[0] if is_pushed else None,
        is_live=row.commit_id.encode() == head,
    )


def _diffs(
    store: DatabaseObjectStore, old_tree: ObjectID | None, new_tree: ObjectID, only: str | None
) -> Iterator[FileDiff]:
    diffs_left, lines_left = MAX_SHOWN_DIFFS, MAX_SHOWN_LINES
    for change in tree_changes(store, old_tree, new_tree):
        entry = change.new or change.old
        assert entry is not None
        if only not in (None, path := composed(entry.path.decode())):
            continue
        is_shown, lines = diffs_left > 0 and lines_left > 0, None
        if is_shown:
            old, new = (_content(store, each and each.sha) for each in (change.old, change.new))
            lines = None if old is None or new is None else diff_lines(old, new)
            diffs_left, lines_left = diffs_left - 1, lines_left - len(lines or ())
        yield FileDiff(path, change.old is None, change.new is None, is_shown, lines)


def _content(store: DatabaseObjectStore, blob_id: ObjectID | None) -> str | None:
    if blob_id is None:
        return ""
    if store.types_and_sizes([blob_id])[blob_id][1] > TEXT_BYTES:
        return None
    content = store.load(Blob, blob_id).as_raw_string()
    is_text = b"\0" not in content and content.count(b"\n") <= 5 * MAX_SHOWN_LINES
    return content.decode("utf-8-sig", "replace") if is_text else None
