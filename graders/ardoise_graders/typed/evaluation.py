"""Gives each rule of expression.lark its value, and refuses what people read in two ways."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from lark import Token, Transformer, v_args

from ardoise_graders.base.translations import Language
from ardoise_graders.question import Unreadable
from ardoise_graders.typed import arithmetic
from ardoise_graders.typed.arithmetic import Real
from ardoise_graders.typed.numerals import read_numeral


class Form(Enum):
    """How a term was written, where that decides what may stand next to it."""

    OTHER = auto()
    NUMERAL = auto()
    FRACTION = auto()
    """Of two whole numbers."""
    EULER = auto()
    OPEN_ROOT = auto()
    """A root with no brackets to show where it ends."""


@dataclass(frozen=True)
class Term:
    value: Real
    form: Form = Form.OTHER
    """That of its last factor, if it is a product with no sign."""
    is_juxtaposed: bool = False


@v_args(inline=True)
class Evaluation(Transformer[Token, Term]):
    def __init__(self, language: Language) -> None:
        super().__init__()
        self._language = language

    def numeral(self, token: Token) -> Term:
        return Term(read_numeral(str(token), self._language), Form.NUMERAL)

    def pi(self) -> Term:
        return Term(math.pi)

    def euler(self) -> Term:
        return Term(math.e, Form.EULER)

    def enclose(self, term: Term) -> Term:
        return Term(term.value)

    def negate(self, term: Term) -> Term:
        return Term(-term.value, is_juxtaposed=term.is_juxtaposed)

    def add(self, left: Term, right: Term) -> Term:
        return Term(arithmetic.bounded(left.value + right.value))

    def subtract(self, left: Term, right: Term) -> Term:
        return Term(arithmetic.bounded(left.value - right.value))

    def multiply(self, left: Term, right: Term) -> Term:
        return Term(arithmetic.multiply(left.value, right.value))

    def divide(self, top: Term, bottom: Term) -> Term:
        if bottom.is_juxtaposed:
            raise Unreadable("Add brackets to show where the divisor ends: `1/(2√2)` or `(1/2)√2`.")
        return Term(arithmetic.divide(top.value, bottom.value))

    def fraction(self, top: Term, bottom: Term) -> Term:
        is_common = all(
            isinstance(term.value, Fraction) and term.value.denominator == 1
            for term in (top, bottom)
        )
        value = arithmetic.divide(top.value, bottom.value)
        return Term(value, Form.FRACTION if is_common else Form.OTHER)

    def juxtapose(self, left: Term, right: Term) -> Term:
        _refuse_ambiguous_neighbours(left.form, right.form)
        return Term(arithmetic.multiply(left.value, right.value), right.form, is_juxtaposed=True)

    def raise_to(self, base: Term, exponent: Term) -> Term:
        form = Form.EULER if base.form is Form.EULER else Form.OTHER
        return Term(arithmetic.power(base.value, exponent.value), form)

    def open_root(self, term: Term) -> Term:
        return Term(arithmetic.square_root(term.value), Form.OPEN_ROOT)

    def closed_root(self, term: Term) -> Term:
        return Term(arithmetic.square_root(term.value))

    def exponential(self, term: Term) -> Term:
        return Term(arithmetic.power(math.e, term.value))

    def trigonometric(self, name: Token, term: Term) -> Term:
        return Term(arithmetic.trigonometric(str(name), term.value))

    def logarithm(self, term: Term) -> Term:
        return Term(arithmetic.logarithm(term.value))


def _refuse_ambiguous_neighbours(left: Form, right: Form) -> None:
    if left is Form.OPEN_ROOT and right is not Form.OPEN_ROOT:
        raise Unreadable("Add brackets to show where the root ends: `√(2π)` or `√(2)π`.")
    if left is Form.NUMERAL and right is Form.FRACTION:
        raise Unreadable("Put `+` or `*` between the number and the fraction.")
    if left is Form.NUMERAL and right is Form.EULER:
        raise Unreadable("Write `2e-3` for a power of ten, or `2*e` for the constant e.")
