"""Text that stays text when a spreadsheet opens it."""

import csv
import io
from collections.abc import Iterable
from decimal import Decimal

_FORMULA_SIGNS = ("=", "+", "-", "@")


def to_csv(rows: Iterable[Iterable[str | Decimal | None]]) -> str:
    """Commas and decimal points. None is an empty cell."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def disarm(text: str) -> str:
    """A leading apostrophe keeps a would-be formula from running.

    Where lists are split on semicolons, each semicolon starts a cell too.
    """
    return ";".join(f"'{part}" if _is_formula(part) else part for part in text.split(";"))


def rearm(text: str) -> str:
    """Undoes `disarm`, for an export that is imported again."""
    return ";".join(
        part[1:] if part.startswith("'") and _is_formula(part[1:]) else part
        for part in text.split(";")
    )


def _is_formula(text: str) -> bool:
    return text.lstrip().lstrip('"').startswith(_FORMULA_SIGNS)


def _cell(value: str | Decimal | None) -> str:
    if isinstance(value, str):
        return disarm(value)
    return "" if value is None else f"{value:f}"
