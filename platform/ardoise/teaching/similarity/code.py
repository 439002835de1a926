"""The code of a stored answer, the same for the analysis and for the page."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy.orm import Session

from ardoise.base.text import unix_lines
from ardoise.coursework.files.stored import read_content
from ardoise.runtime.course_cache import CourseCache
from ardoise.runtime.grading.answers import unpack
from ardoise.storage.models import SubmissionRow
from ardoise_graders.code.notebooks import MAX_NOTEBOOK_BYTES
from ardoise_graders.kinds.file import FileQuestion
from ardoise_graders.kinds.file_list import ListedFile, listed_files
from ardoise_graders.question import Unreadable
from ardoise_graders.similar.limits import LANGUAGES_BY_ENDING


@dataclass(frozen=True)
class Code:
    text: str
    language: str
    starter: str = ""
    """Of its author's own variant."""
    file_names: Mapping[int, str] = field(default_factory=dict)
    """Of handed-in files, by the line at which each starts."""
    is_whole: bool = True
    """False if a file of code could not be read."""


def takes_code(question: FileQuestion) -> bool:
    endings = {f".{each}" for each in question.extensions}
    return not endings or not endings.isdisjoint(LANGUAGES_BY_ENDING)


def code_of(session: Session, course_cache: CourseCache, sent: SubmissionRow) -> Code | None:
    """None if it holds none."""
    question = course_cache.version(sent.version_id).variants[sent.variant_index].question
    answer = unpack(sent.answer)
    if not question.can_run:
        files = [each for each in listed_files(answer) if each.ending in LANGUAGES_BY_ENDING]
        return _joined(session, sent.work_id, files) if files else None
    try:
        text = question.read(answer)
    except Unreadable:
        return None
    return Code(unix_lines(text), question.editor_language, question.starter)


def _joined(session: Session, work_id: int, files: list[ListedFile]) -> Code:
    """Those in the language of the largest, end to end."""
    # Imported late: it loads the whole engine, which a server seldom needs.
    from ardoise_graders.similar.files import UnreadableFile, source_of

    language = LANGUAGES_BY_ENDING[max(files, key=lambda each: each.size).ending]
    wanted = [each for each in files if LANGUAGES_BY_ENDING[each.ending] == language]
    text, names = "", {}
    for file in sorted(wanted, key=lambda each: each.name):
        if file.size <= MAX_NOTEBOOK_BYTES:
            with suppress(UnreadableFile):
                source = source_of(file.ending, read_content(session, work_id, file.sha256))
                names[text.count("\n") + 1] = file.name
                text += unix_lines(source.text).rstrip() + "\n"
    return Code(text, language, file_names=names, is_whole=len(names) == len(wanted))
