"""A compiled formula key, and what it makes of a reading."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from ardoise_graders.base.behaviours import Cause, behaviour, by_explanation
from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.messages import Message
from ardoise_graders.base.results import Outcome, Part
from ardoise_graders.formulas import limits
from ardoise_graders.formulas.checking import checked_scores
from ardoise_graders.formulas.comparison import FormulaComparison, FormulaRules
from ardoise_graders.formulas.feedback import Diagnosis, diagnose
from ardoise_graders.formulas.forms import FormulaForm, form_fault
from ardoise_graders.formulas.grouping import fingerprint, value_at
from ardoise_graders.formulas.limits import Budget, TooComplex
from ardoise_graders.formulas.notation import FormulaNotation
from ardoise_graders.formulas.tree import Node
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.typed.checker import CheckFunction
from ardoise_graders.typed.key import PART_NAME, wrong_part

_SAME_FOR_ALL = ("sign", "differentiated", "integrated", "reversed", "strict_bound")
"""Mistakes that are one slip whatever the variant."""


class FormulaTarget(Frozen):
    """An answer that the author foresaw, right or wrong."""

    text: str
    score: float = 0
    message: Message | None = None
    name: str | None = None
    has_id: bool = False


class FormulaKey(FormulaRules):
    form: FormulaForm | None = None
    answer: FormulaTarget
    alternatives: tuple[FormulaTarget, ...] = ()
    mistakes: tuple[FormulaTarget, ...] = ()
    checker: CheckFunction | None = None
    wrong_message: Message | None = None

    def tree(self, target: FormulaTarget) -> Node:
        return _read(self.notation, target.text)

    def judge(self, got: Node, sandbox: Sandbox) -> Part:
        """Raises `TooComplex`, which spends no attempt, sooner than guess."""
        budget, key = Budget(), self.tree(self.answer)
        comparison = FormulaComparison(key, got, self, budget)
        checked = 0.0
        if self.checker:
            [checked] = checked_scores(self.checker, [got], key, self, sandbox)
        is_key = checked == 1 if self.checker else comparison.is_equal()
        right = self.answer if is_key else self.first_match(got, self.alternatives, budget)
        if right is None:
            return self._wrong(comparison, checked, budget)
        if fault := self.form_fault(got, budget):
            same = (one for one in self.mistakes if self.tree(one) == got)
            if known := next(same, None):
                return self._known(known, 0, fault)
            return wrong_part(0, fault, "form", behaviour(Cause.PATTERN, "form"))
        return Part(name=PART_NAME, score=1, outcome=Outcome.CORRECT, message=right.message)

    def form_fault(self, got: Node, budget: Budget) -> Message | None:
        if not self.form:
            return None
        keys = [self.tree(one) for one in (self.answer, *self.alternatives)]
        return form_fault(self.form, got, keys, self.notation.variables, budget)

    def first_match(
        self, got: Node, targets: Iterable[FormulaTarget], budget: Budget
    ) -> FormulaTarget | None:
        for target in targets:
            if FormulaComparison(self.tree(target), got, self, budget).is_equal():
                return target
        return None

    def _wrong(self, comparison: FormulaComparison, checked: float, budget: Budget) -> Part:
        got = comparison.answer
        # The answer is known to be wrong. If the work runs out now, only the feedback is poorer.
        with suppress(TooComplex):
            if known := self.first_match(got, self.mistakes, budget):
                return self._known(known, checked, self.wrong_message)
        budget.renew(limits.FEEDBACK_WORK)
        found, alike = Diagnosis(), behaviour(Cause.ALIKE, got.key, comparison.key.key)
        with suppress(TooComplex):
            values = [fingerprint(one, comparison) for one in (got, comparison.key)]
            alike = behaviour(Cause.ALIKE, *values)
            found = found if self.checker else diagnose(comparison)
            if found.factor:
                alike = behaviour(Cause.MULTIPLE, value_at(found.factor, {}, comparison.space))
        if found.mistake in _SAME_FOR_ALL:
            alike = behaviour(Cause.PATTERN, found.mistake)
        # The author's words come before a bare point, and after a named slip.
        message = found.message if found.mistake else self.wrong_message or found.message
        return wrong_part(checked, message, found.mistake, alike)

    def _known(self, mistake: FormulaTarget, least: float, otherwise: Message | None) -> Part:
        if mistake.has_id:
            alike = behaviour(Cause.DECLARED, mistake.name)
        else:
            words = [
                one.message.to("en").text if one.message else one.text for one in self.mistakes
            ]
            alike = by_explanation(words, self.mistakes.index(mistake))
        score = max(mistake.score, least)
        return wrong_part(score, mistake.message or otherwise, mistake.name, alike)


@lru_cache(maxsize=1024)
def _read(notation: FormulaNotation, text: str) -> Node:
    return notation.read(text)
