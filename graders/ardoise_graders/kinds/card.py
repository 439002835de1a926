"""A flash card: the statement is its front, and the solution its back."""

from typing import ClassVar, Self

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.kinds.unanswered import Unanswered
from ardoise_graders.question import Compiling


class CardKeys(Frozen):
    """A card has only the keys that all items share."""


class Card(Unanswered):
    kind: ClassVar[str] = "card"
    Schema: ClassVar[type[Frozen]] = CardKeys

    @classmethod
    def compile(cls, keys: CardKeys, context: Compiling) -> Self:
        return cls()
