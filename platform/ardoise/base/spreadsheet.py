"""Text that stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from ardoise.base.text import decimal_text

_FORMULA_SIGNS = ("=", "+", "-", "@")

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
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = title, "C2"
    for row_number, row in enumerate(rows, start=1):
        for column_number, value in enumerate(row, start=1):
            cell = sheet.cell(row_number, column_number)
            if isinstance(value, str):
                cell.value = ILLEGAL_CHARACTERS_RE.sub("", value) or None
                cell.data_type, cell.number_format = "s", "@"
            elif value is not None:
                cell.value = value
    for index, heading in enumerate(sheet[1]):
        heading.font = Font(bold=True)
        longest = max(len(str(row[index] or "")) for row in rows)
        sheet.column_dimensions[get_column_letter(index + 1)].width = min(longest, 40) + 3
    file = io.BytesIO()
    workbook.save(file)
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
    if isinstance(value, Verbatim):
        return value
    if isinstance(value, str):
        return disarm(value, "," if is_french else ";")
    return "" if value is None else decimal_text(value, "fr" if is_french else "en")
