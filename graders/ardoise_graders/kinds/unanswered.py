"""Cards and lessons: they are read, and take no answer."""

from typing import NoReturn, Self

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.question import Answer, Compiling, FormData, Question, Unreadable
from ardoise_graders.sandbox.pool import Sandbox


class NoKeys(Frozen):
    """Such an item has only the keys that all items share."""


class Unanswered(Question):
    Schema = NoKeys
    takes_answers = False

    @classmethod
    def compile(cls, keys: NoKeys, context: Compiling) -> Self:
        return cls()

    def from_form(self, form: FormData, field: str, id_mask: IdMask) -> Answer:
        return None

    def read(self, answer: Answer) -> NoReturn:
        raise Unreadable("This item takes no answer.")

    def grade(self, reading: Answer, sandbox: Sandbox) -> NoReturn:
        self.read(reading)


class Card(Unanswered):
    """A flash card: the statement is its front, and the solution its back."""

    kind = "card"


class Lesson(Unanswered):
    """A page to read: the statement is all of it."""

    kind = "lesson"
