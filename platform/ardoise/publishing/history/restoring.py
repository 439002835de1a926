"""Brings back earlier files as unpublished edits. The usual review publishes them."""

import json

from dulwich.objects import Blob, ObjectID
from sqlalchemy import select

from ardoise.accounts.people import Account
from ardoise.base.wording import Declined, say
from ardoise.publishing.editing.edits import WorkingCopy, editing_files
from ardoise.publishing.git.object_store import DatabaseObjectStore
from ardoise.publishing.history.log import commit_row
from ardoise.runtime.site import Site
from ardoise.storage.models.history import CourseCommitRow


def restore(
    site: Site, viewer: Account, course_id: str, commit_id: str, only: str | None = None
) -> None:
    """The course's files as that publication left them, or one of them. Raises `Declined`."""
    with editing_files(site, viewer, course_id) as copy:
        store = DatabaseObjectStore(copy.session, copy.course_id)
        blobs = _differences(copy, commit_row(copy.session, copy.course_id, commit_id).id)
        files = {
            path: store.load(Blob, ObjectID(blob.encode())).as_raw_string() if blob else None
            # Removals come first, since they may free a name.
            for path, blob in sorted(blobs.items(), key=lambda each: each[1] is not None)
            if only in (None, path)
        }
        if not files:
            raise Declined(say("There is nothing to restore: the live files are the same."))
        edits = [each for each in copy.edits() if each.path in files]
        if lost := tuple(each.path for each in edits if each.content != files[each.path]):
            cause = say(
                "You have unpublished edits of {names}. Publish or discard them first.",
                names=lost[:10],
            )
            raise Declined(cause)
        copy.write(files)


def _differences(copy: WorkingCopy, number: int) -> dict[str, str | None]:
    """The blob that each file had at that entry, where the live one differs."""
    rows = select(CourseCommitRow.id, CourseCommitRow.files).filter_by(course_id=copy.course_id)
    then: dict[str, str | None] = {}
    since: dict[str, str | None] = {}
    for each, files in copy.session.execute(rows.order_by(CourseCommitRow.id)):
        (then if each <= number else since).update(json.loads(files))
    return {path: then.get(path) for path, blob in since.items() if blob != then.get(path)}
