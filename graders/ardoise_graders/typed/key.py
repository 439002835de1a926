"""A compiled key, and what it makes of a reading."""

import re
from collections.abc import Iterable
from decimal import Decimal

from ardoise_graders.base.behaviours import Cause, behaviour, by_explanation
from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.messages import Message, say
from ardoise_graders.base.results import Outcome, Part
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.typed.behaviours import unnamed
from ardoise_graders.typed.checker import CheckFunction
from ardoise_graders.typed.comparison import Compare, count_right
from ardoise_graders.typed.notation import Notation, Values
from ardoise_graders.typed.precision import Precision, PrecisionKind

PART_NAME = "answer"
NOT_UNIT_SCORE = 0.5
_NUMBERED = re.compile(r"mistake_\d+")


class Target(Frozen):
    """An answer that the author foresaw, right or wrong."""

    values: Values
    precision: Precision
    score: float | None = None
    """A mistake's, in place of what it would earn if it were unknown."""
    message: Message | None = None
    name: str | None = None

    @property
    def explanation(self) -> str:
        return self.message.to("en").text if self.message else repr(self.values)


class AnswerKey(Frozen):
    notation: Notation
    compare: Compare
    key: Target
    alternatives: tuple[Target, ...] = ()
    mistakes: tuple[Target, ...] = ()
    checker: CheckFunction | None = None
    partial_credit: bool = False
    wrong_message: Message | None = None
    unit: str = ""
    """That of the targets, where students choose their own."""

    def judge(self, got: Values, sandbox: Sandbox) -> Part:
        if self.compare.needs_direction and not any(got):
            return self._zero_vector(got)
        checked = self.checked_scores([got], sandbox)[0] if self.checker else 0
        right = self.key if checked == 1 else self.first_match(got, self.accepted)
        if right:
            return Part(name=PART_NAME, score=1, outcome=Outcome.CORRECT, message=right.message)
        score, message, name = self._shortfall(got)
        if mistake := self.first_match(got, self.mistakes):
            score = score if mistake.score is None else mistake.score
            message, name = mistake.message or message, mistake.name
        return self._wrong(got, max(score, checked), message or self.wrong_message, name)

    @property
    def accepted(self) -> tuple[Target, ...]:
        """What earns full marks by comparison. A checking function stands in for the key."""
        return self.alternatives if self.checker else (self.key, *self.alternatives)

    def write(self, values: Values, digits: int | None = None) -> str:
        """As a student could type it."""
        return f"{self.notation.write(values, digits)} {self.unit}".strip()

    def checked_scores(self, readings: Iterable[Values], sandbox: Sandbox) -> list[float]:
        assert self.checker
        nest = self.notation.nest
        return self.checker.scores([nest(got) for got in readings], nest(self.key.values), sandbox)

    def first_match(self, got: Values, targets: Iterable[Target]) -> Target | None:
        return next((target for target in targets if self._count(got, target) == len(got)), None)

    def _count(self, got: Values, target: Target, compare: Compare | None = None) -> int:
        return count_right(
            got, target.values, target.precision, compare or self.compare, self.notation.width
        )

    def _shortfall(self, got: Values) -> tuple[float, Message | None, str | None]:
        """The score, message and name that a wrong answer gets with no help from the author."""
        if self.checker:
            return 0, None, None
        right = max(self._count(got, target) for target in self.accepted)
        score = right / len(got) if self.partial_credit else 0
        if self._is_rounded_too_much(got):
            return score, say("This is rounded too much. Keep more digits."), "rounded"
        if self.compare is Compare.UNIT_VECTOR and any(
            self._count(got, target, Compare.DIRECTION) for target in self.accepted
        ):
            message = say("The direction is right, but the length is not 1.")
            return NOT_UNIT_SCORE, message, "not_unit"
        if score:
            return score, say("Right entries: {right} of {all}.", right=right, all=len(got)), None
        return 0, None, None

    def _is_rounded_too_much(self, got: Values) -> bool:
        written = [Decimal(repr(value)).as_tuple() for value in got]
        # One digit that agrees with the key is as likely a guess.
        if self.key.precision.rule is PrecisionKind.INTEGER or all(
            len(w.digits) < 2 for w in written
        ):
            return False
        decimals = max(0, *(-int(number.exponent) for number in written))
        coarse = Precision(rule=PrecisionKind.DECIMALS, amount=decimals)
        if self.key.precision.rule is PrecisionKind.SIGNIFICANT:
            digits = max(len("".join(map(str, w.digits)).rstrip("0")) for w in written)
            coarse = Precision(rule=PrecisionKind.SIGNIFICANT, amount=max(digits, 2))
        return self._count(got, Target(values=self.key.values, precision=coarse)) == len(got)

    def _zero_vector(self, got: Values) -> Part:
        known = self.first_match(got, self.mistakes)
        message = (known and known.message) or say("The zero vector has no direction.")
        return self._wrong(got, 0, message, known.name if known else "zero_vector")

    def _wrong(self, got: Values, score: float, message: Message | None, name: str | None) -> Part:
        return wrong_part(score, message, name, self._behaviour(got, name))

    def _behaviour(self, got: Values, name: str | None) -> str:
        names = [mistake.name for mistake in self.mistakes]
        if name is None:
            key, width = self.key, self.notation.width
            return unnamed(got, key.values, key.precision, self.compare, width)
        if name not in names:
            return behaviour(Cause.PATTERN, name)
        index = names.index(name)
        if not _NUMBERED.fullmatch(name):
            return behaviour(Cause.DECLARED, name)
        # Its number is a place in a list, which an edit or another variant may change.
        return by_explanation([mistake.explanation for mistake in self.mistakes], index)


def wrong_part(score: float, message: Message | None, name: str | None, alike: str) -> Part:
    return Part(
        name=PART_NAME,
        score=score,
        outcome=Outcome.WRONG,
        message=message,
        mistake=name,
        behaviour=alike,
    )
