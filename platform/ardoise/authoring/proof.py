"""Proves an item fair by grading answers whose verdict is known."""

from collections.abc import Iterator

from ardoise_graders.base.problems import Problem
from ardoise_graders.base.results import Result, Status
from ardoise_graders.items.source import Source
from ardoise_graders.items.variant_problems import told_once
from ardoise_graders.items.version import Version
from ardoise_graders.question import Answer, KnownMistake, Question, Unreadable
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.values.codec import decode

MUTATED_VARIANTS = 3
"""Variants share their code, and mutants take most of the time."""


def prove(source: Source, version: Version, sandbox: Sandbox) -> list[Problem]:
    found = [
        (
            one.parameters and decode(one.parameters),
            list(_problems(source, one.question, sandbox, index)),
        )
        for index, one in enumerate(version.variants)
    ]
    return list(told_once(found))


def _problems(
    source: Source, question: Question, sandbox: Sandbox, index: int
) -> Iterator[Problem]:
    if (findings := question.audit(sandbox, with_mutants=index < MUTATED_VARIANTS)) is not None:
        for finding in findings:
            yield source.python_problem(finding.text, finding.line, is_warning=finding.is_warning)
        return
    try:
        if fault := _key_fault(question, sandbox):
            yield _located(source, fault, "answer")
        for mistake in question.known_mistakes():
            if fault := _mistake_fault(mistake, _grade(question, mistake.answer, sandbox)):
                yield _located(source, fault, "mistakes")
    except AuthorsError as error:
        yield source.python_problem(error.text, error.line)


def _grade(question: Question, answer: Answer, sandbox: Sandbox) -> Result:
    """Lets faults through, which an author must see and a student must not."""
    try:
        return question.grade(question.read(answer), sandbox)
    except Unreadable as unreadable:
        return Result(status=Status.INVALID, message=unreadable.message)


def _key_fault(question: Question, sandbox: Sandbox) -> str | None:
    if (key := question.right_answer()) is None:
        return None
    result = _grade(question, key, sandbox)
    if result.status is Status.INVALID:
        return f"The key, sent as {key!r}, cannot be read. {_reason(result)}"
    if result.score != 1:
        return f"The key, sent as {key!r}, earns {result.score} and not 1. Check its precision."
    return None


def _mistake_fault(mistake: KnownMistake, result: Result) -> str | None:
    subject = f'The mistake "{mistake.name}", sent as {mistake.answer!r},'
    if result.status is Status.INVALID:
        return f"{subject} cannot be read. {_reason(result)}"
    if result.score == 1:
        return f"{subject} earns full marks. Change it, or tighten the tolerance."
    names = [part.mistake for part in result.parts if part.mistake]
    if mistake.name not in names:
        taken = f'is taken for "{names[0]}"' if names else "is not recognised"
        return f"{subject} {taken}, so its feedback is never given. Set it apart, or remove it."
    return None


def _reason(result: Result) -> str:
    return result.message.to("en").text if result.message else ""


def _located(source: Source, text: str, key: str) -> Problem:
    if key not in source.front_matter.data and (line := source.function_line("solve")):
        return source.python_problem(text, line)
    return source.front_matter.problem(text, key if key in source.front_matter.data else "type")
