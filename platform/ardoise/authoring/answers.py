"""Grades answers that come as files or as arguments, with no server."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ardoise.authoring.transcript import transcript
from ardoise.base.errors import CannotProceed
from ardoise_graders.base.results import Result, Status, verdict
from ardoise_graders.grading import grade
from ardoise_graders.items.answer_files import read_answer
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.items.parallel import in_parallel
from ardoise_graders.items.version import Version
from ardoise_graders.question import Question, Unreadable
from ardoise_graders.sandbox.pool import Sandbox


def printed_results(
    item: Path, answers: Sequence[Path | str], variant: int, sandbox: Sandbox, *, as_json: bool
) -> Iterator[str]:
    """A transcript or a line of JSON for each answer, in order."""
    version = compile_item(item, sandbox, is_for_pages=False)
    work = partial(grade_given, question_of(version, variant), sandbox=sandbox)
    for given, result in zip(answers, in_parallel(work, answers), strict=True):
        if as_json:
            yield json.dumps(verdict(result, version.language))
        else:
            yield transcript(str(given), result, version.language)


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
