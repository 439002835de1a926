"""Tells a draft that holds something from one that a button or an erasure has left."""

from ardoise_graders.items.version import Version
from ardoise_graders.kinds.base import Answer
from ardoise_graders.kinds.code import CodeQuestion


def holds_an_answer(version: Version, draft: Answer) -> bool:
    """Readable or not. A code exercise's starter is the author's work, not the student's."""
    question = version.variants[0].question
    if isinstance(question, CodeQuestion) and isinstance(draft, str):
        return draft.split() not in ([], question.starter.split())
    return question.earns_points and not _is_blank(draft)


def _is_blank(draft: Answer) -> bool:
    match draft:
        case dict():
            return all(map(_is_blank, draft.values()))
        case list():
            return all(map(_is_blank, draft))
        case str():
            return not draft.strip()
    return draft is None
