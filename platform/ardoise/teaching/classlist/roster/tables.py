"""A file's bytes as rows of text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import openpyxl

from ardoise.accounts.people import normal_text
from ardoise.base.spreadsheet import rearm
from ardoise.base.wording import Declined, Wording, say

MAX_FILE_BYTES = 20_000_000
MAX_UNZIPPED_BYTES = 200_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 2_000

_SEPARATORS = ",;\t|"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


class BadRoster(Declined):
    """The list cannot be understood, so nobody is enrolled."""


class NeedsEncoding(BadRoster):
    """Whoever gave the file must say how its text is encoded."""


class TooManyRows(BadRoster):
    pass


@dataclass(frozen=True)
class TableRow:
    number: int
    cells: tuple[str, ...]
    """Without the empty ones at the end."""

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


@dataclass(frozen=True)
class RosterTable:
    lines: tuple[TableRow, ...]
    """Those that hold something."""
    sheet: str | None = None
    separator: str | None = None
    fault: Wording | None = None
    """Why the text cannot be read to its end with this separator."""


def on_line(number: int, cause: Wording) -> Wording:
    """Line 0 stands for a form, which has no lines."""
    return say("Line {number}: {cause}", number=number, cause=cause) if number else cause


def read_tables(content: bytes, file_name: str, encoding: str | None = None) -> list[RosterTable]:
    """Each sheet of a workbook, or a text as each separator cuts it."""
    if len(content) > MAX_FILE_BYTES:
        raise BadRoster(say("A class list takes at most {size} MB.", size=MAX_FILE_BYTES // 10**6))
    if file_name.lower().endswith(".xlsx"):
        return _read_workbook(content)
    if content.startswith(_WORKBOOK_SIGNATURES):
        raise BadRoster(
            say(
                "This is a workbook, not a text file. Save it as CSV, or as a workbook named .xlsx."
            )
        )
    text = _decode(content, encoding)
    return [_split(text, separator) for separator in _SEPARATORS]


def _decode(content: bytes, encoding: str | None) -> str:
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeError as error:
        cause = say("The file is not {encoding} text.", encoding=encoding or "UTF-8")
        raise NeedsEncoding(cause) from error
    except LookupError as error:
        raise NeedsEncoding(say("'{name}' is not a known encoding.", name=encoding)) from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        cause = say("a NUL character. Remove it, unless the file is UTF-16.")
        raise NeedsEncoding(on_line(line, cause))
    return text


def _split(text: str, separator: str) -> RosterTable:
    source = io.StringIO(text.removeprefix("\ufeff"), newline="").readlines()
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    rows, start, fault = [], 1, None
    try:
        for cells in islice(reader, MAX_ROWS + 1):
            # A quote left open would swallow the people that follow.
            if reader.line_num > start:
                lines = source[start - 1 : reader.line_num]
                list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
            rows.append((start, cells))
            start = reader.line_num + 1
    except csv.Error:
        fault = on_line(start, say('a quotation mark (") opens and never closes.'))
    return RosterTable(_lines(rows), separator=separator, fault=fault)


def _read_workbook(content: bytes) -> list[RosterTable]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNZIPPED_BYTES:
                raise BadRoster(say("This workbook is too large. Save the list alone, as CSV."))
        # openpyxl warns of styles and extensions that it drops, none of which we read.
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [each for each in workbook.worksheets if each.sheet_state == "visible"]
            return [RosterTable(_lines(_sheet_rows(sheet)), sheet.title) for sheet in sheets]
    except BadRoster:
        raise
    except Exception as error:
        # A damaged workbook fails in zip, XML or openpyxl, with no common error.
        raise BadRoster(say("This is not a readable .xlsx workbook. Save it again.")) from error


def _sheet_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    # Some programs declare a wrong size, which would cut the list short.
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows(), start=1):
        if any(cell.value is not None for cell in row):
            yield number, [_cell_text(cell) for cell in row[:MAX_COLUMNS]]


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        # A format such as 00000000 is how a numeric cell shows its leading zeros.
        zeros = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(zeros.end() if zeros else 0)
    return "" if value is None else str(value)


def _lines(rows: Iterable[tuple[int, list[str]]]) -> tuple[TableRow, ...]:
    lines = []
    for count, (number, row) in enumerate(rows, start=1):
        if count > MAX_ROWS:
            raise TooManyRows(say("A class list takes at most {limit} rows.", limit=MAX_ROWS))
        cells = [_plain(cell) for cell in row[:MAX_COLUMNS]]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            lines.append(TableRow(number, tuple(cells)))
    return tuple(lines)


def _plain(cell: str) -> str:
    # Exports write ="00123" to keep zeros from Excel.
    text = normal_text(cell)
    formula = _TEXT_FORMULA.fullmatch(text)
    return formula[1] if formula else rearm(text)
