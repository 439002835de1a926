"""An author's checking function, given formulas that it can evaluate."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from pydantic import JsonValue

from ardoise_graders.formulas import limits
from ardoise_graders.formulas.comparison import FormulaRules
from ardoise_graders.formulas.names import spellings
from ardoise_graders.formulas.numeric.primitives import in_primitives
from ardoise_graders.formulas.numeric.regions import as_tests
from ardoise_graders.formulas.tree import ARRAYS, Node, bits
from ardoise_graders.formulas.writing import write
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.typed.checker import CheckFunction

_ADAPTER = Path(__file__).with_name("check_arguments.py")


def checked_scores(
    checker: CheckFunction,
    readings: Sequence[Node],
    key: Node,
    rules: FormulaRules,
    sandbox: Sandbox,
) -> list[float]:
    notation = rules.notation
    names = (*notation.variables, notation.unknown) if notation.unknown else notation.variables
    words: JsonValue = {name: [*spellings(name)] for name in names}
    given: list[JsonValue] = [
        [checker.function, words, rules.is_complex or key.uses_i or one.uses_i, _plain(one, rules)]
        for one in readings
    ]
    adapter = _ADAPTER.read_text("utf-8"), "ardoise_check_formula"
    return checker.scores(given, _plain(key, rules), sandbox, adapter)


def _plain(node: Node, rules: FormulaRules) -> JsonValue:
    if rules.notation.shape.is_condition:
        return {"text": write(node), "tree": _tree(as_tests(node, rules.notation.subject))}
    if node.op in ARRAYS:
        return [_plain(arg, rules) for arg in node.args]
    return {"text": write(node), "tree": _tree(in_primitives(node))}


def _tree(node: Node) -> JsonValue:
    if isinstance(node.value, Fraction):
        if bits(node.value) > limits.PRECISION:
            raise limits.TooComplex
        return [node.op, [node.value.numerator, node.value.denominator]]
    return [node.op, node.value, *map(_tree, node.args)]
