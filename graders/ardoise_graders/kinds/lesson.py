"""A page to read: the statement is all of it."""

from typing import ClassVar, Self

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.kinds.unanswered import Unanswered
from ardoise_graders.question import Compiling


class LessonKeys(Frozen):
    """A lesson has only the keys that all items share."""


class Lesson(Unanswered):
    kind: ClassVar[str] = "lesson"
    Schema: ClassVar[type[Frozen]] = LessonKeys

    @classmethod
    def compile(cls, keys: LessonKeys, context: Compiling) -> Self:
        return cls()
