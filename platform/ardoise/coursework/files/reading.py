"""The files of a submission or of a draft, for whoever may see it."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from ardoise.accounts.people import Account
from ardoise.base.errors import NotFound
from ardoise.coursework.files.stored import CHUNK_BYTES, read_chunk
from ardoise.coursework.history import view_submission
from ardoise.coursework.work import read_work_copy
from ardoise.policy import access
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.site import Site
from ardoise_graders.kinds.file_list import ListedFile, listed_files
from ardoise_graders.question import Answer


@dataclass(frozen=True)
class StoredFile(ListedFile):
    work_id: int

    def chunks(self, site: Site) -> Iterator[bytes]:
        """No transaction stays open while a slow reader takes one."""
        for number in range(ceil(self.size / CHUNK_BYTES)):
            with site.database.reading() as session:
                chunk = read_chunk(session, self.work_id, self.sha256, number)
            if chunk is None:
                raise NotFound
            yield chunk


def stored_files(work_id: int, answer: Answer) -> list[StoredFile]:
    """Checks no right. An answer of another kind has none."""
    return [StoredFile(**vars(file), work_id=work_id) for file in listed_files(answer)]


def submitted_files(site: Site, viewer: Account, submission_id: int) -> list[StoredFile]:
    """Raises like `view_submission`."""
    submission = view_submission(site, viewer, submission_id)
    return stored_files(submission.work_id, submission.answer)


def draft_files(site: Site, viewer: Account, place: ItemRef) -> list[StoredFile]:
    """The viewer's own. Raises like `open_item`."""
    with site.database.reading() as session:
        work = read_work_copy(session, access.enter_item(site, session, viewer, place))
    if work is None or work.draft is None:
        return []
    return stored_files(work.id, unpack(work.draft))
