"""Grades answers that come as files or as arguments, with no server."""

from pathlib import Path

from ardoise.base.errors import CannotProceed
from ardoise_graders.base.results import Result, Status
from ardoise_graders.grading import grade
from ardoise_graders.items.answer_files import read_answer
from ardoise_graders.items.version import Version
from ardoise_graders.question import Question, Unreadable
from ardoise_graders.sandbox.pool import Sandbox


def question_of(version: Version, variant: int) -> Question:
    """Variants are numbered from 1."""
    if not 1 <= variant <= len(version.variants):
        last = len(version.variants)
        raise CannotProceed(f"{version.item_id} has no variant {variant}. Its last is {last}.")
    return version.variants[variant - 1].question


def grade_given(question: Question, given: Path | str, sandbox: Sandbox) -> Result:
    try:
        answer = read_answer(given, question)
    except Unreadable as unreadable:
        return Result(status=Status.INVALID, message=unreadable.message)
    return grade(question, answer, sandbox)
