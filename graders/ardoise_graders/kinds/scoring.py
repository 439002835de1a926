"""From a share of the credit to a result, for the kinds whose answers are picked or matched."""

from typing import Self

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.messages import Message, Prose
from ardoise_graders.base.results import Outcome, Part, Result
from ardoise_graders.kinds.entries import Words, feedback, joined, quoted
from ardoise_graders.question import Compiling


class ScoringKeys(Frozen):
    partial_credit: bool = True
    say_right: Words | None = None
    say_partial: Words | None = None
    say_wrong: Words | None = None


class Scoring(Frozen):
    partial_credit: bool
    say_right: Prose | None
    say_partial: Prose | None
    say_wrong: Prose | None

    @classmethod
    def compile(cls, keys: ScoringKeys, context: Compiling) -> Self:
        return cls(
            partial_credit=keys.partial_credit,
            say_right=feedback(keys.say_right, context, "say_right"),
            say_partial=feedback(keys.say_partial, context, "say_partial"),
            say_wrong=feedback(keys.say_wrong, context, "say_wrong"),
        )

    def result(
        self,
        share: float,
        *messages: Message | None,
        mistake: str | None = None,
        behaviour: str | None = None,
    ) -> Result:
        """One part."""
        is_right = share == 1
        score = share if is_right or self.partial_credit else 0
        part = Part(
            name="answer",
            score=score,
            outcome=Outcome.CORRECT if is_right else Outcome.WRONG,
            message=joined(filter(None, [*messages, quoted(self._remark(score))])),
            mistake=None if is_right else mistake,
            behaviour=None if is_right else behaviour,
        )
        return Result.graded([part])

    def _remark(self, score: float) -> Prose | None:
        if score == 1:
            return self.say_right
        return self.say_partial if score > 0 and self.say_partial else self.say_wrong
