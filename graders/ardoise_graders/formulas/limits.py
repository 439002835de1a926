"""Every bound on a formula. docs/administrator/limits.md states them."""

from ardoise_graders.base.messages import say
from ardoise_graders.question import Unreadable

LENGTH = 2000
VARIABLES = 20
NAME_LENGTH = 20
ENTRIES = 100
SET_SIZE = 30
TREE_DEPTH = 100
TREE_SIZE = 100_000
"""In characters of `Node.key`, once each function is replaced by its definition."""
TARGETS = 30
"""Mistakes, and as many alternatives."""

PRECISION = 4096
"""In bits."""
VERDICT_WORK = 600_000
FEEDBACK_WORK = 200_000
"""Work is counted and not timed, so that a verdict never depends on the load. A unit is under a
microsecond."""

FORM_DEGREE = 24
FORM_MIXED_DEGREE = 12
"""Of a polynomial in several letters."""
FORM_LETTERS = 8
FORM_TERMS = 100
FORM_BITS = 100


class TooComplex(Unreadable):
    def __init__(self) -> None:
        super().__init__(
            say("This is too complex to check, or its numbers are too large. Write it more simply.")
        )


class Budget:
    def __init__(self, work: int = VERDICT_WORK) -> None:
        self._left = work

    @property
    def is_ample(self) -> bool:
        return self._left > VERDICT_WORK // 2

    def renew(self, work: int) -> None:
        self._left = work

    def spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise TooComplex
