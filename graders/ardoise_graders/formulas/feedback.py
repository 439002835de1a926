"""What is wrong with an answer, with no help from the author.

A result is the same in practice and in an exam, so nothing here gives a value of the key: not at
a point, nor a missing solution, nor the factor that is off.
"""

import html
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ardoise_graders.base.messages import Message, Prose, say
from ardoise_graders.formulas.comparison import FormulaCompare, FormulaComparison
from ardoise_graders.formulas.names import INTEGRATION_CONSTANT
from ardoise_graders.formulas.notation import Shape
from ardoise_graders.formulas.numeric.balls import OutOfReach, Undefined, holds_zero, size
from ardoise_graders.formulas.numeric.equality import NumericDifference, Seen, TreePair, offset
from ardoise_graders.formulas.numeric.evaluation import Evaluator, Point, Value
from ardoise_graders.formulas.numeric.points import beside, simplest
from ardoise_graders.formulas.numeric.primitives import NoDerivative, derivative, in_primitives
from ardoise_graders.formulas.numeric.regions import Sample, sweeps
from ardoise_graders.formulas.tree import ONE, ZERO, Node, substitute, variable, walk
from ardoise_graders.formulas.writing import decimal, write


@dataclass(frozen=True)
class Diagnosis:
    message: Message | None = None
    mistake: str | None = None
    factor: Node | None = None


def diagnose(comparison: FormulaComparison) -> Diagnosis:
    """Of an answer that is not equal to the key."""
    shape = comparison.rules.notation.shape
    if shape is Shape.SET:
        missing, extra = comparison.unmatched()
        return _of_solutions(len(missing), [write(member) for member in extra])
    if shape.is_condition:
        return _of_condition(comparison)
    if comparison.first_difference is None:
        comparison.is_equal()
    assert comparison.first_difference
    index, pair, difference = comparison.first_difference
    found = None if difference.is_undefined else _pattern(comparison, *comparison.expressions())
    return found or _in_entry(comparison, index, _at_point(comparison, pair, difference))


def _pattern(
    comparison: FormulaComparison, keys: list[Node], answers: list[Node]
) -> Diagnosis | None:
    rules, agree = comparison.rules, comparison.agree
    if rules.compare is FormulaCompare.UP_TO_FACTOR:
        return None
    name = rules.notation.subject
    is_integral = rules.compare is FormulaCompare.UP_TO_CONSTANT

    def slopes(nodes: list[Node]) -> list[Node]:
        return [derivative(node, name) for node in nodes]

    with suppress(NoDerivative):
        wanted, given = (slopes(keys), slopes(answers)) if is_integral else (keys, answers)
        # The key's derivative is what was to be integrated.
        if is_integral and _is_derivative(comparison, slopes(wanted), answers):
            return _differentiated()
        if agree([-key for key in wanted], given):
            return Diagnosis(say("Check the sign."), "sign")
        if not any(key.variables for key in keys) and len(keys) == 1:
            return _rounded(comparison, keys[0], answers[0])
        factor = comparison.factor(wanted, given)
        if factor and not agree([factor], [ONE]):
            return Diagnosis(say("This is off by a constant factor."), "factor", factor)
        if is_integral or len(keys) > 1:
            return None
        shift = offset(keys[0], answers[0], comparison.space)
        if shift and agree([keys[0] + shift], answers):
            return Diagnosis(say("This is off by a constant."), "constant")
        if answers[0].variables and _is_derivative(comparison, slopes(slopes(keys)), answers):
            return _differentiated()
        if agree(keys, slopes(slopes(answers))):
            return Diagnosis(say("You seem to have integrated, not differentiated."), "integrated")
    return None


def _is_derivative(comparison: FormulaComparison, wanted: list[Node], answers: list[Node]) -> bool:
    """With or without the `+ C` that the student went on to add."""
    constant = {INTEGRATION_CONSTANT: ZERO}
    return comparison.agree(wanted, [substitute(answer, constant) for answer in answers])


def _differentiated() -> Diagnosis:
    return Diagnosis(say("You seem to have differentiated, not integrated."), "differentiated")


def _rounded(comparison: FormulaComparison, key: Node, answer: Node) -> Diagnosis | None:
    values = (one.value for one in walk(comparison.answer))
    if answer.variables or not any(isinstance(x, Fraction) and x.denominator > 1 for x in values):
        return None
    with suppress(Undefined, OutOfReach):
        evaluator = Evaluator(comparison.space, {})
        wanted = evaluator.value(key)
        if not holds_zero(wanted) and size(evaluator.value(answer - key)) < size(wanted) - 5:
            return Diagnosis(say("Give the exact value, not a rounded one."), "rounded")
    return None


def _at_point(
    comparison: FormulaComparison, pair: TreePair, difference: NumericDifference
) -> Diagnosis:
    wanted = Seen.UNDEFINED if difference.is_undefined else Seen.DIFFERENT
    simple = (one for one in _simple_points(pair, difference) if pair.at(one) is wanted)
    where = _written(next(simple, difference.point))
    if difference.is_undefined:
        if not where:
            return Diagnosis(say("This is not defined, or is not a real number."), "undefined")
        message = say("Your answer is not defined at {point}, and it should be.", point=where)
        return Diagnosis(message, "undefined")
    if not where:
        return Diagnosis()
    if comparison.rules.compare is FormulaCompare.UP_TO_CONSTANT:
        return Diagnosis(say("The derivative of your answer is wrong at {point}.", point=where))
    if comparison.rules.compare is FormulaCompare.UP_TO_FACTOR:
        return Diagnosis(say("This is not a nonzero multiple of the expected answer."))
    return Diagnosis(say("Your answer has the wrong value at {point}.", point=where))


def _simple_points(pair: TreePair, difference: NumericDifference) -> Iterator[Point]:
    names = list(difference.point)
    candidates: list[Point] = []
    for start, step in ((1, 0), (0, 0), (-1, 0), (1, 1), (2, 1), (-1, -1), (3, 1), (-2, 1)):
        small = {name: Fraction(start + step * n) for n, name in enumerate(names)}
        # A lone pole is forgiven, so it is not the place to show.
        near = {name: beside(value) for name, value in small.items()}
        if not difference.is_undefined or pair.at(near) is Seen.UNDEFINED:
            candidates.append(small)
    for places in (0, 1, 2, 3, 4, 6, 9, 13):
        for shift in (0, 1, -1):
            candidates.append(
                {name: _near(one, places, shift) for name, one in difference.point.items()}
            )
    for point in candidates:
        if all(isinstance(x, tuple) or pair.space.domain(n).holds(x) for n, x in point.items()):
            yield point


def _near(value: Value, places: int, shift: int) -> Value:
    if isinstance(value, tuple):
        return round(value[0], places), round(value[1], places)
    return round(value, places) + Fraction(shift, 10**places)


def _written(point: Point) -> Message | None:
    def text(value: Value) -> str:
        if isinstance(value, tuple):
            return f"{text(value[0])} + {text(value[1])}i".replace("+ -", "- ")
        return decimal(round(value, 15))

    named = [f"{write(variable(n))} = {text(x)}" for n, x in point.items()]
    if not named:
        return None
    english, french = ", ".join(named), " ; ".join(named).replace(".", ",")
    return Message(wordings={"en": _code(english), "fr": _code(french)})


def _code(text: str) -> Prose:
    return Prose(text=f"`{text}`", html=f"<code>{html.escape(text)}</code>")


def _in_entry(comparison: FormulaComparison, index: int, found: Diagnosis) -> Diagnosis:
    dimensions = comparison.rules.notation.size
    if not dimensions:
        return found
    reason = found.message or say("This value is wrong.")
    if len(dimensions) == 1:
        message = say("Entry {number}: {reason}", number=index + 1, reason=reason)
    else:
        row, column = divmod(index, dimensions[1])
        message = say(
            "Row {row}, column {column}: {reason}", row=row + 1, column=column + 1, reason=reason
        )
    return Diagnosis(message, found.mistake)


def _of_solutions(missing: int, extra: list[str]) -> Diagnosis:
    if not extra:
        text = say("One solution is missing.") if missing == 1 else say("Solutions are missing.")
        return Diagnosis(text, "missing_solution")
    if missing:
        return Diagnosis(say("`{typed}` is not a solution.", typed=extra[0][:80]))
    message = say("All the solutions are there, but `{typed}` is not one.", typed=extra[0][:80])
    return Diagnosis(message, "extra_solution")


def _of_condition(comparison: FormulaComparison) -> Diagnosis:
    key, answer = comparison.key, comparison.answer
    if _are_solved_alike(key, answer):
        sides = [in_primitives(one.args[1]) for one in (key, answer)]
        pair = TreePair(sides[0], sides[1], comparison.space)
        if difference := pair.difference():
            found = None if difference.is_undefined else _pattern(comparison, sides[:1], sides[1:])
            return found or _at_point(comparison, pair, difference)
    tests = comparison.tests()
    names = tests[0].variables | tests[1].variables
    is_equation = comparison.rules.notation.shape is Shape.EQUATION
    if not comparison.space.is_complex and not (is_equation and len(names) > 1):
        for samples in sweeps(tests, comparison.space):
            if any(one.truths[0] != one.truths[1] for one in samples):
                return _of_line(samples)
    if is_equation and key.op == answer.op == "and":
        # Systems are compared equation by equation, so the solutions may be the same.
        return Diagnosis(say("These are not the expected equations."))
    return Diagnosis(say("This does not have the same solutions as the expected answer."))


def _are_solved_alike(key: Node, answer: Node) -> bool:
    """Both are `y = …`."""
    return all(
        one.value == "="
        and one.args[0].op == "variable"
        and one.args[0] == key.args[0]
        and one.args[0].variables.isdisjoint(one.args[1].variables)
        for one in (key, answer)
    )


def _of_line(samples: list[Sample]) -> Diagnosis:
    wrong = [index for index, one in enumerate(samples) if one.truths[0] != one.truths[1]]
    stretches = [one for one in samples if one.stretch]
    differing = [one for one in stretches if one.truths[0] != one.truths[1]]
    if len(differing) == len(stretches) and len({one.truths for one in differing}) > 1:
        return Diagnosis(say("This is the wrong side: check the direction."), "reversed")
    if differing:
        return _of_stretch(differing)
    for index in wrong:
        around = {one.truths[1] for one in samples[max(0, index - 1) : index + 2] if one.stretch}
        if len(around) > 1:
            text = say("The bounds are right, but check which of them are included.")
            return Diagnosis(text, "strict_bound")
    missing = sum(samples[index].truths[0] for index in wrong)
    if missing == len(wrong):
        return _of_solutions(missing, [])
    if missing:
        return Diagnosis(say("This does not have the same solutions as the expected answer."))
    return Diagnosis(say("Your answer includes a value that is not a solution."), "extra_solution")


def _of_stretch(differing: list[Sample]) -> Diagnosis:
    def simple(sample: Sample) -> Fraction:
        assert sample.stretch
        return simplest(*sample.stretch)

    sample = min(differing, key=lambda one: (simple(one).denominator, abs(simple(one))))
    if len(sample.point) > 1:
        where = _written({name: _near(one, 4, 0) for name, one in sample.point.items()})
    else:
        where = _written({sample.name: simple(sample)})
    if sample.truths[1]:
        return Diagnosis(say("Your answer includes {point}, and it should not.", point=where))
    return Diagnosis(say("Your answer leaves out {point}, and it should not.", point=where))
