"""A free answer, which the student checks against the solution or staff mark."""

from typing import ClassVar, Literal, Self

from pydantic import Field
from werkzeug.datastructures import MultiDict

from ardoise_graders.frozen import Frozen
from ardoise_graders.kinds.base import Answer, Compiling, Question, Unreadable
from ardoise_graders.kinds.disguise import Disguise
from ardoise_graders.kinds.text import read_text
from ardoise_graders.messages import say
from ardoise_graders.results import Result, Status
from ardoise_graders.sandbox.pool import Sandbox


class WrittenKeys(Frozen):
    marked_by: Literal["self", "staff"] = "self"
    lines: int = Field(8, ge=1, le=60)


class WrittenQuestion(Question):
    kind: ClassVar[str] = "written"
    Schema: ClassVar[type[Frozen]] = WrittenKeys
    max_length: ClassVar[int] = 50_000

    is_marked_by_staff: bool
    lines: int

    @property
    def earns_points(self) -> bool:
        return self.is_marked_by_staff

    @classmethod
    def compile(cls, keys: WrittenKeys, context: Compiling) -> Self:
        return cls(is_marked_by_staff=keys.marked_by == "staff", lines=keys.lines)

    def from_form(self, form: MultiDict[str, str], field: str, disguise: Disguise) -> Answer:
        return form.get(field, "").replace("\r\n", "\n")

    def read(self, answer: Answer) -> str:
        if not self.is_marked_by_staff:
            raise Unreadable(say("This question is not marked. Check it against the solution."))
        return read_text(answer, self.max_length)

    def grade(self, reading: str, sandbox: Sandbox) -> Result:
        return Result(status=Status.PENDING, message=say("A teacher will mark your answer."))

    def right_answer(self) -> Answer:
        return None
