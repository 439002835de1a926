"""The kinds by name, and how a question of any of them is stored."""

from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from ardoise_graders.question import Question

KINDS = (
    "code number vector matrix formula choice matching ordering text written file parts card lesson"
).split()


def question_class(kind: str) -> type[Question]:
    """Imported only when asked for: all the kinds together would slow each command's start."""
    found: type[Question]
    match kind:
        case "code":
            from ardoise_graders.kinds.code import CodeQuestion as found
        case "number":
            from ardoise_graders.kinds.numeric import NumberQuestion as found
        case "vector":
            from ardoise_graders.kinds.numeric import VectorQuestion as found
        case "matrix":
            from ardoise_graders.kinds.numeric import MatrixQuestion as found
        case "formula":
            from ardoise_graders.kinds.formula import FormulaQuestion as found
        case "choice":
            from ardoise_graders.kinds.choice import ChoiceQuestion as found
        case "matching":
            from ardoise_graders.kinds.matching import MatchingQuestion as found
        case "ordering":
            from ardoise_graders.kinds.ordering import OrderingQuestion as found
        case "text":
            from ardoise_graders.kinds.text import TextQuestion as found
        case "written":
            from ardoise_graders.kinds.written import WrittenQuestion as found
        case "file":
            from ardoise_graders.kinds.file import FileQuestion as found
        case "parts":
            from ardoise_graders.kinds.parts import PartsQuestion as found
        case "card":
            from ardoise_graders.kinds.unanswered import Card as found
        case "lesson":
            from ardoise_graders.kinds.unanswered import Lesson as found
        case _:
            raise KeyError(kind)
    return found


def _load(stored: Any) -> Question:
    if isinstance(stored, Question):
        return stored
    return question_class(stored["kind"]).model_validate(stored["fields"])


def _dump(question: Question) -> Any:
    return {"kind": question.kind, "fields": question.model_dump()}


AnyQuestion = Annotated[Question, PlainValidator(_load), PlainSerializer(_dump)]
