"""Whether an answer is written in the form asked for, and if not, what is at fault."""

import math
from collections.abc import Iterator
from enum import StrEnum
from fractions import Fraction
from itertools import chain

from ardoise_graders.base.messages import N_, Message, say
from ardoise_graders.formulas.limits import Budget
from ardoise_graders.formulas.polynomials import Algebra, degree, letters_of, whole_exponent
from ardoise_graders.formulas.tree import (
    ARRAYS,
    ONE,
    STRUCTURES,
    E,
    I,
    Node,
    entries,
    joined,
    rational,
    terms,
    walk,
)
from ardoise_graders.formulas.writing import write


class FormulaForm(StrEnum):
    EXPANDED = "expanded"
    FACTORED = "factored"
    SINGLE_FRACTION = "single_fraction"
    LOWEST_TERMS = "lowest_terms"
    PARTIAL_FRACTIONS = "partial_fractions"

    def announcement(self) -> Message:
        return say(_ANNOUNCEMENTS[self])


_ANNOUNCEMENTS = {
    FormulaForm.EXPANDED: N_("Expand it."),
    FormulaForm.FACTORED: N_("Factor it fully."),
    FormulaForm.SINGLE_FRACTION: N_("Write it as a single fraction."),
    FormulaForm.LOWEST_TERMS: N_(
        "Reduce each fraction, and leave no root of a number in a denominator."
    ),
    FormulaForm.PARTIAL_FRACTIONS: N_("Write it as partial fractions."),
}


def form_fault(
    form: FormulaForm, reading: Node, keys: list[Node], variables: tuple[str, ...], budget: Budget
) -> Message | None:
    # `sqrt((x+1)^4)` hides from the rules of a form what they would refuse in `(x+1)^2`.
    is_rational = form is not FormulaForm.LOWEST_TERMS and all(map(_is_rational, keys))
    for node in entries(reading):
        match form:
            case FormulaForm.EXPANDED:
                faults = _unexpanded(node)
            case FormulaForm.FACTORED:
                faults = _unfactored(node, budget)
            case FormulaForm.SINGLE_FRACTION:
                faults = _extra_fractions(node)
            case FormulaForm.LOWEST_TERMS:
                faults = _unreduced(node, budget)
            case FormulaForm.PARTIAL_FRACTIONS:
                faults = _not_partial(node, main_variable(node, variables), budget)
        if fault := next(chain(faults, _disguises(node) if is_rational else ()), None):
            return say("This is equal, but not in the form asked for. {fault}", fault=fault)
    return None


def _quoted(node: Node) -> str:
    text = write(node)
    return text if len(text) <= 80 else f"{text[:80]}…"


def _functions_in(node: Node) -> list[Node]:
    return [one for one in letters_of(node) if one.variables and one.op != "variable"]


def _is_rational(key: Node) -> bool:
    """Made of polynomials and their quotients. Not a condition: `|x| = 1` is no disguise."""
    is_condition = key.op in STRUCTURES and key.op not in ARRAYS
    return not is_condition and not any(map(_functions_in, entries(key)))


def _disguises(node: Node) -> Iterator[Message]:
    for function in _functions_in(node):
        yield say("Write it without `{term}`.", term=_quoted(function))


def _factors(node: Node, power: int = 1) -> Iterator[tuple[Node, int]]:
    """What is multiplied, each with its whole power, which is negative in a denominator."""
    if node.op in ("multiply", "negate"):
        for arg in node.args:
            yield from _factors(arg, power)
    elif node.op == "divide":
        yield from _factors(node.args[0], power)
        yield from _factors(node.args[1], -power)
    elif exponent := whole_exponent(node):
        yield from _factors(node.args[0], power * exponent)
    else:
        yield node, power


def _unexpanded(node: Node) -> Iterator[Message]:
    if node.op == "add":
        for arg in node.args:
            yield from _unexpanded(arg)
    elif any(_multiplies_a_sum(factor, power) for factor, power in _factors(node)):
        yield say("`{term}` can still be expanded.", term=_quoted(node))


def _multiplies_a_sum(factor: Node, power: int) -> bool:
    if factor.op in ("abs", "sqrt") and power > 0 and power % 2 == 0:
        return any(_multiplies_a_sum(*inner) for inner in _factors(factor.args[0]))
    return factor.op == "add" and power > 0


def _unfactored(node: Node, budget: Budget) -> Iterator[Message]:
    for factor, _ in _factors(node):
        if factor.op != "add" or not factor.variables:
            continue
        algebra = Algebra(factor, budget)
        top, bottom = algebra.ratio(factor)
        has_fraction = any(
            power and letter.variables
            for power, letter in zip(bottom.degrees(), algebra.letters, strict=True)
        )
        every = range(len(algebra.letters))
        is_product = has_fraction or sum(power for _, power in algebra.factors(top, every)) > 1
        if is_product or _shares_exponential(factor, budget):
            yield say("`{factor}` can still be factored.", factor=_quoted(factor))
        elif _has_like_terms(factor, algebra):
            yield say("`{term}` can still be reduced.", term=_quoted(factor))
        elif bottom.is_ground and top:
            common = Fraction(int(top.content()), abs(int(bottom.LC)))
            if common.numerator > 1:
                yield say("`{factor}` still has a common factor.", factor=_quoted(factor))


def _has_like_terms(total: Node, algebra: Algebra) -> bool:
    """`(x+1)^2 - 2x` has one factor, but is not written as that factor. `(x+1)^2 + 1` is."""
    moving = [index for index, letter in enumerate(algebra.letters) if letter.variables]
    monomials = [
        (powers, *bottom.monoms())
        for top, bottom in (algebra.ratio(term) for _, term in terms(total))
        for powers in top
        if any(powers[index] for index in moving)
    ]
    return len(set(monomials)) < len(monomials)


def _shares_exponential(total: Node, budget: Budget) -> bool:
    """`e^x` divides `e^(2x) + e^x`, although a polynomial takes them for two letters."""
    found = []
    for _, term in terms(total):
        exponents = [
            one.args[-1]
            for one, power in _factors(term)
            if power > 0 and (one.op == "exp" or (one.op == "power" and one.args[0] == E))
            if one.variables
        ]
        if not exponents:
            return False
        found.append(exponents[0])
    for exponent in found[1:]:
        ratio = exponent / found[0]
        top, bottom = Algebra(ratio, budget).ratio(ratio)
        if top * bottom.LC != bottom * top.LC or top.LC * bottom.LC <= 0:
            return False
    return True


def _fractions_in(node: Node) -> Iterator[Node]:
    """Outside exponents and the arguments of functions."""
    if node.op == "divide" or (node.op == "power" and (rational(node.args[1]) or 0) < 0):
        yield node
    elif node.op in ("add", "multiply", "negate", "power"):
        for arg in node.args[:1] if node.op == "power" else node.args:
            yield from _fractions_in(arg)


def _extra_fractions(node: Node) -> Iterator[Message]:
    while node.op == "negate":
        node = node.args[0]
    for side in node.args if node.op == "divide" else (node,):
        for fraction in _fractions_in(side):
            yield say("Bring `{term}` into one fraction with the rest.", term=_quoted(fraction))


def _unreduced(node: Node, budget: Budget) -> Iterator[Message]:
    for part in walk(node):
        if part.op == "add":
            numbers = [term for _, term in terms(part) if rational(term) is not None]
            if len(numbers) > 1 and any(any(_fractions_in(term)) for term in numbers):
                yield say("`{term}` can still be reduced.", term=_quoted(part))
        if part.op not in ("divide", "multiply") or not any(_fractions_in(part)):
            continue
        factors = list(_factors(part))
        if any(power < 0 and _has_surd(factor) for factor, power in factors):
            yield say(
                "Clear the root, or `i`, from the denominator of `{term}`.", term=_quoted(part)
            )
        elif _is_reducible(part, factors, budget):
            yield say("`{term}` can still be reduced.", term=_quoted(part))


def _has_surd(node: Node) -> bool:
    def is_root(letter: Node) -> bool:
        is_power = letter.op == "power" and rational(letter.args[1]) is not None
        return (letter.op in ("sqrt", "root") or is_power) and rational(letter.args[0]) is not None

    return any(letter == I or is_root(letter) for letter in letters_of(node))


def _is_reducible(node: Node, factors: list[tuple[Node, int]], budget: Budget) -> bool:
    if node.op == "divide":
        if all(side.op == "negate" for side in node.args):
            return True
        if any(any(_fractions_in(side)) for side in node.args):
            return True
    if rational(node) is not None:
        sides = [side.args[0] if side.op == "negate" else side for side in node.args]
        top, bottom = sides[0].value, sides[-1].value
        if node.op != "divide" or isinstance(top, str) or isinstance(bottom, str):
            return True
        is_whole = top.denominator == bottom.denominator == 1
        return not is_whole or math.gcd(int(top), int(bottom)) != 1
    numbers = [(one.value, power) for one, power in factors if isinstance(one.value, Fraction)]
    if any(power < 0 for _, power in numbers) and any(one.denominator > 1 for one, _ in numbers):
        return True
    # Powers are left out: they change no common factor.
    above, below = (
        joined("multiply", [one for one, power in factors if (power > 0) == side] or [ONE])
        for side in (True, False)
    )
    algebra = Algebra(above / below, budget)
    common = algebra.gcd(algebra.ratio(above)[0], algebra.ratio(below)[0])
    return bool(degree(common) or abs(common.LC) != 1)


def main_variable(node: Node, variables: tuple[str, ...]) -> str:
    """Of partial fractions: the first variable that is in a denominator."""
    below = {
        name
        for part in walk(node)
        for fraction in ([part] if part.op in ("divide", "power") else [])
        if any(_fractions_in(fraction))
        for name in fraction.args[fraction.op == "divide"].variables
    }
    return next((name for name in variables if name in below), "")


def _not_partial(node: Node, name: str, budget: Budget) -> Iterator[Message]:
    for _, term in terms(node):
        varying = [(one, power) for one, power in _factors(term) if name in one.variables]
        if len(varying) == 1 and varying[0][0].op == "add" and varying[0][1] == 1:
            # A constant times a sum, as in (1/2)(1/(x-1) - 1/(x+1)).
            yield from _not_partial(varying[0][0], name, budget)
        elif varying and not _is_simple_fraction(term, name, budget):
            yield say("`{term}` can still be split.", term=_quoted(term))


def _is_simple_fraction(term: Node, name: str, budget: Budget) -> bool:
    """A polynomial, or a fraction over a power of one irreducible factor of a higher degree."""
    algebra = Algebra(term, budget)
    places = [index for index, letter in enumerate(algebra.letters) if name in letter.variables]

    top, bottom = algebra.ratio(term)
    below = algebra.factors(bottom, places)
    return not below or (len(below) == 1 and degree(top, places) < below[0][0])
