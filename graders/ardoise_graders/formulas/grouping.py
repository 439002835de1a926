"""A formula's values as plain data, equal for all the ways to write it.

Teachers' messages are stored under names made from these, so the points may never change.
"""

from contextlib import suppress
from fractions import Fraction

from ardoise_graders.formulas.comparison import FormulaCompare, FormulaComparison
from ardoise_graders.formulas.names import INTEGRATION_CONSTANT
from ardoise_graders.formulas.notation import Shape
from ardoise_graders.formulas.numeric.balls import OutOfReach, Undefined, digits
from ardoise_graders.formulas.numeric.equality import fixed_at
from ardoise_graders.formulas.numeric.evaluation import Evaluator, Point, Space
from ardoise_graders.formulas.numeric.points import ordinary
from ardoise_graders.formulas.numeric.primitives import NoDerivative, derivative, in_primitives
from ardoise_graders.formulas.numeric.regions import as_tests, sweeps
from ardoise_graders.formulas.tree import Node, entries

_DIGITS = 14


def fingerprint(node: Node, comparison: FormulaComparison) -> object:
    rules, space = comparison.rules, comparison.space
    notation = rules.notation
    names = (*notation.variables, INTEGRATION_CONSTANT)
    points: list[Point] = [
        ordinary(space, names, turn) for turn in range(3 if notation.variables else 1)
    ]
    is_scaled = rules.compare is FormulaCompare.UP_TO_FACTOR
    if notation.shape.is_condition:
        tests = as_tests(node, notation.subject)
        if len(tests.variables) < 2 and not space.is_complex:
            return _outline(tests, space)
        if tests.op != "test":
            return tests.key
        return [tests.value in ("<", ">"), _values([tests.args[0]], points, space, True)]
    nodes = [in_primitives(entry) for entry in entries(node)]
    if rules.compare is FormulaCompare.UP_TO_CONSTANT:
        with suppress(NoDerivative):
            nodes = [derivative(one, notation.subject) for one in nodes]
    values = _values(nodes, points, space, is_scaled)
    return sorted(set(values)) if notation.shape is Shape.SET else values


def _values(nodes: list[Node], points: list[Point], space: Space, is_scaled: bool) -> list[str]:
    if is_scaled:
        pairs = ((node, point) for point in points for node in nodes)
        known = (fixed_at(*pair) for pair in pairs if value_at(*pair, space) not in ("0", "?"))
        if unit := next(known, None):
            nodes = [node / unit for node in nodes]
    return [" ".join(value_at(node, point, space) for point in points) for node in nodes]


def value_at(node: Node, point: Point, space: Space) -> str:
    try:
        return digits(Evaluator(space, point).value(node), _DIGITS)
    except (Undefined, OutOfReach):
        return "?"


def _outline(tests: Node, space: Space) -> list[object]:
    """Where the condition starts and stops holding."""
    samples = next(sweeps([tests], space))
    outline: list[object] = [sample.truths for sample in samples[:1]]
    for before, sample, after in zip(samples, samples[1:], samples[2:], strict=False):
        truths = (before.truths, sample.truths, after.truths)
        is_bound = sample.stretch is None or space.domain(sample.name).is_integer
        if is_bound and len(set(truths)) > 1:
            place = sample.point[sample.name]
            assert isinstance(place, Fraction)
            outline.append([value_at(Node("number", value=place), {}, space), truths])
    return outline
