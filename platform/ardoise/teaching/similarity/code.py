"""The code of a stored answer, the same for the analysis and for the page."""

from dataclasses import dataclass

from ardoise.runtime.course_cache import CourseCache
from ardoise.runtime.grading.answers import unpack
from ardoise.storage.models import SubmissionRow
from ardoise_graders.kinds.code import CodeQuestion
from ardoise_graders.question import Unreadable


@dataclass(frozen=True)
class Code:
    text: str
    language: str
    starter: str
    """Of its author's own variant."""


def code_of(course_cache: CourseCache, sent: SubmissionRow) -> Code | None:
    """None if it holds none: the item may have been of another kind."""
    question = course_cache.version(sent.version_id).variants[sent.variant_index].question
    if not isinstance(question, CodeQuestion):
        return None
    try:
        text = question.read(unpack(sent.answer))
    except Unreadable:
        return None
    return Code(_with_plain_line_ends(text), question.editor_language, question.starter)


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
