"""Finds the entries of a vector or a matrix in respelt text."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from ardoise_graders.base.messages import N_, Message
from ardoise_graders.base.translations import Language
from ardoise_graders.question import Unreadable
from ardoise_graders.typed import layout
from ardoise_graders.typed.arithmetic import Real, multiply, to_number
from ardoise_graders.typed.brackets import outline, unwrap
from ardoise_graders.typed.expressions import read_expression, read_quantity
from ardoise_graders.typed.number_text import write_number
from ardoise_graders.typed.spelling import without_label, without_unit

_TRANSPOSED = re.compile(r"(?<=[])]) ?(?:[ᵀᵗ⊤']|[.^]?[Tt]|\^\\top|\^\{(?:[Tt]|\\top)\})(?![a-z])")
_TRANSPOSED_IN_FRENCH = re.compile(r"\A(?:[ᵗt]|(?:\{\})?\^t) ?(?=[(\[])")
_LONE_DECIMAL = re.compile(r"-?0,[0-9]+")

_IN_ROW, _IN_ENTRY = N_("Row {number}: {reason}"), N_("Entry {number}: {reason}")

T = TypeVar("T")


@dataclass(frozen=True)
class ArrayEntry:
    text: str
    value: Real


Rows = list[list[ArrayEntry]]


@dataclass(frozen=True)
class ArrayReader:
    language: Language
    unit: str

    def read(self, text: str, height: int, width: int) -> Rows:
        """A vector is one row, however it was typed."""
        if self.language == "fr" and height * width == 2 and _LONE_DECIMAL.fullmatch(text):
            raise _wrong_count(2, 1)
        text, marks = _TRANSPOSED.subn("", text, count=1)
        if not marks:
            text, marks = _TRANSPOSED_IN_FRENCH.subn("", text)
        bare = without_unit(text, self.unit)
        if not marks:
            return self._plain_or_scaled(bare, height, width)
        columns = self._plain_or_scaled(bare, width, height)
        return [list(row) for row in zip(*columns, strict=True)]

    def _plain_or_scaled(self, text: str, height: int, width: int) -> Rows:
        try:
            return self._table(text, height, width)
        except Unreadable:
            products = list(layout.as_products(text))
            if not products:
                raise
        return _only_reading(lambda product: self._scaled(*product, height, width), products)

    def _scaled(self, before: str, array: str, after: str, height: int, width: int) -> Rows:
        rows = self._table(array, height, width)
        factor = multiply(
            read_expression(before, self.language), read_expression(after, self.language)
        )
        values = [[multiply(entry.value, factor) for entry in row] for row in rows]
        return [
            [ArrayEntry(write_number(to_number(value), self.language), value) for value in row]
            for row in values
        ]

    def _table(self, text: str, height: int, width: int) -> Rows:
        if height == 1:
            return [self._row(text, width)]
        if width == 1:
            return [[entry] for entry in self._row(text, height)]
        fitting = [rows for rows in layout.row_splits(unwrap(text)) if len(rows) == height]
        if not fitting:
            raise Unreadable(
                "Give {height} rows of {width} numbers, with one row on each line.",
                height=height,
                width=width,
            )
        read_row = partial(self._row, count=width)
        return _only_reading(partial(_read_each, read_row, _IN_ROW), fitting)

    def _row(self, text: str, count: int) -> list[ArrayEntry]:
        splits = [[unwrap(text)]] if count == 1 else list(layout.entry_splits(unwrap(text)))
        fitting = [pieces for pieces in splits if len(pieces) == count]
        if not fitting:
            raise _wrong_count(count, len(splits[0]))
        return _only_reading(lambda pieces: [_read_each(self._entry, _IN_ENTRY, pieces)], fitting)[
            0
        ]

    def _entry(self, text: str) -> ArrayEntry:
        inner = unwrap(text)
        is_a_row = inner != text and "," in outline(inner)
        if is_a_row or re.search(r"[0-9.]\s[-+][0-9]", outline(inner)):
            raise Unreadable(
                "`{typed}` could be one number or several. Give just one.", typed=text[:40]
            )
        return ArrayEntry(inner, read_quantity(without_label(inner), self.language, self.unit))


def _read_each(read: Callable[[str], T], where: str, texts: list[str]) -> list[T]:
    found = []
    for number, text in enumerate(texts, start=1):
        try:
            found.append(read(text))
        except Unreadable as error:
            raise Unreadable(where, number=number, reason=error.message) from None
    return found


def _wrong_count(count: int, found: int) -> Unreadable:
    return Unreadable(
        "{count} numbers are expected, not {found}. Put `;` between them.", count=count, found=found
    )


def _only_reading(read: Callable[[T], Rows], candidates: Iterable[T]) -> Rows:
    """The one array that the candidates give; otherwise the first reason, or the ambiguity."""
    readings: dict[tuple[Real, ...], Rows] = {}
    reasons: list[Message] = []
    for candidate in candidates:
        try:
            rows = read(candidate)
            readings.setdefault(tuple(entry.value for row in rows for entry in row), rows)
        except Unreadable as error:
            reasons.append(error.message)
    if len(readings) > 1:
        raise Unreadable("This can be read in several ways. Put `;` between the numbers.")
    if not readings:
        raise Unreadable(reasons[0])
    return next(iter(readings.values()))
