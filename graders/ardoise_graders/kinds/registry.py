"""The kinds by name, and how a question of any of them is stored."""

import pkgutil
from typing import Annotated, Any, cast

from pydantic import PlainSerializer, PlainValidator

from ardoise_graders.question import Question

# Named rather than imported: `parts` holds the others, and a command loads only what it meets.
KINDS = {
    "code": "code:CodeQuestion",
    "number": "number:NumberQuestion",
    "vector": "vector:VectorQuestion",
    "matrix": "matrix:MatrixQuestion",
    "formula": "formula:FormulaQuestion",
    "choice": "choice:ChoiceQuestion",
    "matching": "matching:MatchingQuestion",
    "ordering": "ordering:OrderingQuestion",
    "text": "text:TextQuestion",
    "written": "written:WrittenQuestion",
    "parts": "parts:PartsQuestion",
    "card": "card:Card",
    "lesson": "lesson:Lesson",
}


def question_class(kind: str) -> type[Question]:
    return cast(type[Question], pkgutil.resolve_name(f"{__package__}.{KINDS[kind]}"))


def _load(stored: Any) -> Question:
    if isinstance(stored, Question):
        return stored
    return question_class(stored["kind"]).model_validate(stored["fields"])


def _dump(question: Question) -> Any:
    return {"kind": question.kind, "fields": question.model_dump()}


AnyQuestion = Annotated[Question, PlainValidator(_load), PlainSerializer(_dump)]
