"""For `exact_type=True`: the types that plain data otherwise merges."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

MAX_EXACT_DIGITS = 4000
"""Reducing a fraction takes quadratic time."""
EXACT_NUMBERS = frozenset({Fraction, Decimal})
KEEPS_TYPES = ContextVar("keeps_types", default=False)


@dataclass
class Related:
    """A collection such as a `deque`, with the name of its type. Like a list, it has no hash."""

    type_name: str
    value: Any


@contextmanager
def exact_types(is_on: bool = True) -> Iterator[None]:
    """Within it, the codec keeps fractions and decimals, and names related collections."""
    token = KEEPS_TYPES.set(is_on)
    try:
        yield
    finally:
        KEEPS_TYPES.reset(token)


def exact_fields(number: Fraction | Decimal) -> list[str] | None:
    if isinstance(number, Decimal):
        fields = ["Decimal", str(number)] if number.is_finite() else None
    else:
        is_short = number.numerator.bit_length() + number.denominator.bit_length() < 13_000
        fields = ["Fraction", str(number)] if is_short else None
    return fields if fields and len(fields[1]) <= MAX_EXACT_DIGITS else None


def rebuild_exact(kind: str, text: str) -> Fraction | Decimal:
    if len(text) > MAX_EXACT_DIGITS:
        raise ValueError("too many digits")
    if kind == "Fraction":
        # Not `Fraction(text)`, which would compute 1e999999999.
        numerator, _, denominator = text.partition("/")
        return Fraction(int(numerator), int(denominator or 1))
    if not (number := Decimal(text)).is_finite():
        raise ValueError("not a number")
    return number
