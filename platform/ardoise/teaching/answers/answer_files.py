"""An answer of any kind, as files that a person can read."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from ardoise.teaching.answers.file_names import safe_name
from ardoise_graders.code.notebooks import is_notebook
from ardoise_graders.kinds.choice import ChoiceQuestion
from ardoise_graders.kinds.entries import Entry
from ardoise_graders.kinds.file_list import split_name
from ardoise_graders.kinds.formula import FormulaQuestion
from ardoise_graders.kinds.matching import MatchingQuestion
from ardoise_graders.kinds.ordering import OrderingQuestion
from ardoise_graders.kinds.parts import PartsQuestion
from ardoise_graders.question import Answer, Question, Unreadable
from ardoise_graders.typed.question import TypedQuestion

_EXTENSIONS = {"python": "py", "c": "c", "sql": "sql"}


@dataclass(frozen=True)
class AnswerFile:
    suffix: str
    """What follows the exercise's name in its path, before the extension."""
    extension: str
    content: bytes


def handed_file(name: str, content: bytes) -> AnswerFile:
    """It keeps its name, which is safe already: the files of a project name one another."""
    stem, ending = split_name(name)
    return AnswerFile(f"/{stem}", ending, content)


def answer_files(question: Question, answer: Answer) -> Iterator[AnswerFile]:
    match question, answer:
        case Question(can_run=True), str():
            is_ipynb = question.takes_notebooks and is_notebook(answer.removeprefix("\ufeff"))
            extension = "ipynb" if is_ipynb else _EXTENSIONS[question.editor_language]
            yield AnswerFile("", f".{extension}", answer.encode())
        case PartsQuestion(), dict():
            for part in question.parts:
                if answer.get(part.id) is not None:
                    for file in answer_files(part.question, answer[part.id]):
                        yield replace(file, suffix=f"-{safe_name(part.label)}{file.suffix}")
        case _:
            yield AnswerFile("", ".txt", f"{_as_text(question, answer)}\n".encode())


def _as_text(question: Question, answer: Answer) -> str:
    match question, answer:
        case TypedQuestion(), _:
            with suppress(Unreadable):
                return question.notation.as_text(answer)
        case FormulaQuestion(), _ if typed := question.as_typed(answer):
            return typed
        case ChoiceQuestion(), list() | str():
            return _picked(question.options, answer)
        case OrderingQuestion(), list():
            return _picked((*question.steps, *question.distractors), answer)
        case MatchingQuestion(), dict():
            return "\n".join(
                f"{prompt.text.text.strip()} → {_picked(question.matches, answer[prompt.id])}"
                for prompt in question.prompts
                if answer.get(prompt.id)
            )
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)


def _picked(entries: Iterable[Entry], ids: Answer) -> str:
    texts = {entry.id: entry.text.text.strip() for entry in entries}
    listed = map(str, ids if isinstance(ids, list) else [ids])
    return "\n".join(texts.get(each, each) for each in listed)
