"""A flash card: the statement is its front, and the solution its back."""

from ardoise_graders.kinds.unanswered import Unanswered


class Card(Unanswered):
    kind = "card"
