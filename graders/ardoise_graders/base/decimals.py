"""Numbers as people type them."""

from decimal import Decimal

from babel.numbers import parse_decimal


def read_decimal(text: str) -> Decimal:
    """Digits with a decimal comma or point. French takes both: it groups with neither."""
    return parse_decimal(text, locale="fr")
