"""Hands files in with no draft first, as a script does."""

from collections.abc import Sequence
from datetime import datetime

from ardoise.accounts.people import Account
from ardoise.coursework.drafts.shown import find_shown
from ardoise.coursework.files.uploading import store_files
from ardoise.coursework.history import Submission
from ardoise.coursework.submitting import submit
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site
from ardoise_graders.kinds.file import FileQuestion, SentFile


class TakesNoFile(Exception):
    """The item is of another kind."""


def file_question(site: Site, viewer: Account, place: ItemRef) -> FileQuestion:
    """Raises like `open_item`, or `TakesNoFile`."""
    return _question_of(find_shown(site, viewer, place, None, None).variant.question)


def submit_files(
    site: Site,
    viewer: Account,
    place: ItemRef,
    sent: Sequence[SentFile],
    *,
    idempotency_key: str | None = None,
    received_at: datetime | None = None,
) -> Submission:
    """As `submit`. The answer is dated before its files are stored."""
    shown = find_shown(site, viewer, place, None, received_at)
    question, at = _question_of(shown.variant.question), shown.entry.now
    answer, contents = question.with_files(None, sent)
    store_files(site, shown.entry, question, answer, contents, is_draft=False)
    return submit(site, viewer, place, answer, idempotency_key=idempotency_key, received_at=at)


def _question_of(question: object) -> FileQuestion:
    if not isinstance(question, FileQuestion):
        raise TakesNoFile
    return question
