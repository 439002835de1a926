"""Text that stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from ardoise.base.text import decimal_text

_FORMULA_SIGNS = ("=", "+", "-", "@")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")

Value = str | Decimal | None


class Verbatim(str):
    """A sign of our own that a file's reader needs as it is."""


def to_csv(rows: Iterable[Iterable[Value]], *, is_french: bool = False) -> str:
    """Commas and decimal points, or semicolons and decimal commas. None is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if is_french else ",", lineterminator="\n")
    writer.writerows([_cell(value, is_french) for value in row] for row in rows)
    return text.getvalue()


def to_xlsx(title: str, rows: Sequence[Sequence[Value]]) -> bytes:
    """One sheet, whose first row is its heading. Text is typed as text, so zeros survive."""
    # Imported here, so that what only writes CSV does not wait for it.
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet(title)
        sheet.freeze_panes("C2")
        heading, text = (workbook.add_format({"num_format": "@", "bold": b}) for b in (True, False))
        for number, row in enumerate(rows):
            for index, value in enumerate(row):
                if isinstance(value, Decimal):
                    sheet.write_number(number, index, float(value))
                elif value and (shown := _CONTROLS.sub("", value)):
                    sheet.write_string(number, index, shown, text if number else heading)
        for index, column in enumerate(zip(*rows, strict=True)):
            longest = max(len(str(value or "")) for value in set(column))
            sheet.set_column(index, index, min(longest, 40) + 3)
    return file.getvalue()


def disarm(text: str, other_separator: str = ";") -> str:
    """A leading apostrophe keeps a would-be formula from running.

    A spreadsheet set for another country splits on its own separator, so that starts a cell too.
    """
    parts = text.split(other_separator)
    return other_separator.join(f"'{part}" if _is_formula(part) else part for part in parts)


def rearm(text: str) -> str:
    """Undoes `disarm`, for an export that is imported again."""
    return "".join(
        part[1:] if part.startswith("'") and _is_formula(part[1:]) else part
        for part in re.split("([;,])", text)
    )


def _is_formula(text: str) -> bool:
    return text.lstrip().lstrip('"').startswith(_FORMULA_SIGNS)


def _cell(value: Value, is_french: bool) -> str:
    if isinstance(value, Decimal):
        return decimal_text(value, "fr" if is_french else "en")
    if isinstance(value, Verbatim):
        return value
    return disarm(value, "," if is_french else ";") if value else ""
