"""Whether two readings are the same answer."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.formulas.domains import NAMED, Domain
from ardoise_graders.formulas.limits import Budget
from ardoise_graders.formulas.names import INTEGRATION_CONSTANT
from ardoise_graders.formulas.notation import FormulaNotation, Shape
from ardoise_graders.formulas.numeric.branches import critical
from ardoise_graders.formulas.numeric.equality import (
    NumericDifference,
    TreePair,
    common_factor,
    offset,
)
from ardoise_graders.formulas.numeric.evaluation import Evaluator, Space
from ardoise_graders.formulas.numeric.primitives import in_primitives
from ardoise_graders.formulas.numeric.regions import as_tests, sweeps
from ardoise_graders.formulas.tree import Node, entries, walk

_MIRRORED = str.maketrans("<>≤≥", "><≥≤")


class FormulaCompare(StrEnum):
    VALUE = "value"
    UP_TO_CONSTANT = "up_to_constant"
    UP_TO_FACTOR = "up_to_factor"


class FormulaRules(Frozen):
    notation: FormulaNotation
    domains: Mapping[str, Domain]
    is_complex: bool = False
    compare: FormulaCompare = FormulaCompare.VALUE


class FormulaComparison:
    def __init__(self, key: Node, answer: Node, rules: FormulaRules, budget: Budget) -> None:
        self.key = key
        self.answer = answer
        self.rules = rules
        # Positive, so that `ln(C|x|)` is defined.
        domains = {**rules.domains, INTEGRATION_CONSTANT: NAMED["positive"]}
        self.space = Space(domains, rules.is_complex or key.uses_i or answer.uses_i, budget)
        self.first_difference: tuple[int, TreePair, NumericDifference] | None = None
        """The entry, what was compared for it, and where they part."""

    def is_equal(self) -> bool:
        if self.key == self.answer:
            return True
        shape = self.rules.notation.shape
        if shape is Shape.SET:
            return self.unmatched() == ([], [])
        if shape.is_condition:
            return self._same_condition(*self.tests())
        keys, answers = self.expressions()
        if self.rules.compare is FormulaCompare.UP_TO_FACTOR and (
            factor := common_factor(keys, answers, self.space)
        ):
            keys = [factor * key for key in keys]
        for index, (key, answer) in enumerate(zip(keys, answers, strict=True)):
            pair = self.pair(key, answer)
            if found := pair.difference():
                self.first_difference = index, pair, found
                return False
        return True

    def expressions(self) -> tuple[list[Node], list[Node]]:
        keys, answers = ([*map(in_primitives, entries(one))] for one in (self.key, self.answer))
        return keys, answers

    def tests(self) -> tuple[Node, Node]:
        subject = self.rules.notation.subject
        return as_tests(self.key, subject), as_tests(self.answer, subject)

    def pair(self, key: Node, answer: Node) -> TreePair:
        if self.rules.compare is not FormulaCompare.UP_TO_CONSTANT:
            return TreePair(key, answer, self.space)
        name = self.rules.notation.variables[0]
        # A floor has no slope, yet `x + floor(x)` is no antiderivative of 1.
        if _has_steps(answer, name) and not _has_steps(key, name):
            shift = offset(key, answer, self.space)
            return TreePair(key + shift if shift else key, answer, self.space)
        return TreePair(key, answer, self.space, along=name)

    def agree(self, keys: Sequence[Node], answers: Sequence[Node]) -> bool:
        pairs = zip(keys, answers, strict=True)
        return not any(TreePair(key, answer, self.space).difference() for key, answer in pairs)

    def factor(self, keys: Sequence[Node], answers: Sequence[Node]) -> Node | None:
        """The constant, other than 0, that takes the keys to the answers."""
        factor = common_factor(keys, answers, self.space)
        return factor if factor and self.agree([factor * key for key in keys], answers) else None

    def unmatched(self) -> tuple[list[Node], list[Node]]:
        """The members of the key's set that are missing, and the answer's that are too many."""
        missing, extra = dict.fromkeys(self.key.args), dict.fromkeys(self.answer.args)
        lowered = {member: in_primitives(member) for member in (*missing, *extra)}
        for wanted in self.key.args:
            for given in self.answer.args:
                if (wanted in missing or given in extra) and self.agree(
                    [lowered[wanted]], [lowered[given]]
                ):
                    missing.pop(wanted, None)
                    extra.pop(given, None)
        return list(missing), list(extra)

    def _same_condition(self, key: Node, answer: Node) -> bool:
        if self._same_tests(key, answer):
            return True
        if any(self.space.domain(name).is_complex for name in key.variables | answer.variables):
            return False
        truths = set()
        for samples in sweeps((key, answer), self.space):
            truths |= {sample.truths for sample in samples}
            if any(wanted != given for wanted, given in truths):
                return False
        if len(key.variables | answer.variables) > 1:
            # Lines that never meet the key, as with a system of equations, prove nothing.
            return len(truths) > 1
        # x² = -1 and x² = -2 have the same real solutions, and are not one equation.
        is_equation = self.rules.notation.shape is Shape.EQUATION
        return (True, True) in truths or not is_equation or not answer.variables

    def _same_tests(self, key: Node, answer: Node) -> bool:
        """Whether each test of one is a multiple of a test of the other."""
        if key.op != answer.op:
            return False
        if key.op != "test":
            matches = [[self._same_tests(a, b) for b in answer.args] for a in key.args]
            return all(map(any, matches)) and all(map(any, zip(*matches, strict=True)))
        # In one variable, a pole or the end of a domain counts, and only a sweep sees those.
        is_alone = len(key.variables) == 1 and not self.space.is_complex
        if is_alone and any(critical(key.args[0], answer.args[0])):
            return key == answer
        factor = self.factor(key.args, answer.args)
        if factor is None or not self.factor(answer.args, key.args):
            return False
        is_negative = Evaluator(self.space, {}).value(factor)[0][0]
        return str(answer.value) == str(key.value).translate(_MIRRORED if is_negative else {})


def _has_steps(node: Node, name: str) -> bool:
    return "floor" in node.key and any(
        one.op == "floor" and name in one.variables for one in walk(node)
    )
