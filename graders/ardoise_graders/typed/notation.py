"""All that the reading of an answer may depend on. The key is no part of it."""

import math
from collections.abc import Sequence
from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field, JsonValue, PositiveInt

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.translations import Language
from ardoise_graders.question import Answer, Unreadable
from ardoise_graders.typed import limits
from ardoise_graders.typed.arithmetic import Number, out_of_range, to_number
from ardoise_graders.typed.arrays import ArrayEntry, ArrayReader
from ardoise_graders.typed.brackets import groups
from ardoise_graders.typed.expressions import read_quantity, require_length, too_long
from ardoise_graders.typed.number_text import write_number
from ardoise_graders.typed.spelling import respell, without_label, without_unit

Values = tuple[Number, ...]
"""The entries row by row. A number has one."""

T = TypeVar("T")


def _few(shape: tuple[int, ...]) -> tuple[int, ...]:
    if math.prod(shape) > limits.ENTRIES:
        raise ValueError("too many entries")
    return shape


class Notation(Frozen):
    language: Language
    shape: Annotated[tuple[PositiveInt, ...], Field(max_length=2), AfterValidator(_few)] = ()
    """Empty for a number, the length of a vector, or the rows and columns of a matrix."""
    unit: Annotated[str, Field(max_length=limits.UNIT_LENGTH)] = ""
    trigonometry: bool = False
    asks_unit: bool = False
    """The unit is then part of the key, so `unit` is empty."""

    @property
    def height(self) -> int:
        return self.shape[0] if len(self.shape) == 2 else 1

    @property
    def width(self) -> int:
        return self.shape[-1] if self.shape else 1

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def longest(self) -> int:
        return limits.ARRAY_LENGTH if self.shape else limits.NUMBER_LENGTH

    def read(self, answer: Answer) -> Values:
        return tuple(to_number(entry.value) for entry in self.entries(answer))

    def entries(self, answer: Answer) -> list[ArrayEntry]:
        typed = self.as_text(answer)
        require_length(typed, self.longest)
        text = without_label(respell(typed))
        if len(text) > limits.ARRAY_LENGTH:  # Some symbols are respelt with many characters.
            raise too_long(self.longest)
        groups(text)  # Refuses brackets that are unpaired or too deep.
        if not self.shape:
            return [self._lone_entry(text)]
        if not text:
            raise Unreadable("Type a number in each box.")
        rows = ArrayReader(self.language, self.unit).read(text, self.height, self.width)
        return [entry for row in rows for entry in row]

    def _lone_entry(self, text: str) -> ArrayEntry:
        value = read_quantity(text, self.language, self.unit, self.trigonometry)
        if self.unit == "%" and value and -1 < value < 1 and without_unit(text, "%") == text:
            raise Unreadable(
                "Do you mean {small} % or {large} %? Type the number with its % sign.",
                small=float(f"{float(value):.6g}"),
                large=float(f"{float(value * 100):.6g}"),
            )
        return ArrayEntry(text, value)

    def as_text(self, answer: Answer, depth: int = 0) -> str:
        """Text as typed, or the text that a JSON number or list stands for."""
        if answer is None or isinstance(answer, str):
            return answer or ""
        if isinstance(answer, int | float) and not isinstance(answer, bool):
            if isinstance(answer, int) and abs(answer) > 10**limits.EXPONENT:
                raise out_of_range()
            return repr(answer) + ("%" if self.unit == "%" else "")
        if isinstance(answer, list) and self.shape and depth < 2 and len(answer) <= limits.ENTRIES:
            return f"[{' ; '.join(self.as_text(entry, depth + 1) for entry in answer)}]"
        raise Unreadable("Send the answer as text, the way it is typed.")

    def rows(self, entries: Sequence[T]) -> list[list[T]]:
        return [list(entries[at : at + self.width]) for at in range(0, self.size, self.width)]

    def nest(self, values: Values) -> JsonValue:
        """The number, list, or list of rows."""
        rows: list[JsonValue] = [list(row) for row in self.rows(values)]
        return (values[0], rows[0], rows)[len(self.shape)]

    def write(self, values: Values, digits: int | None = None) -> str:
        sign = " %" if self.unit == "%" else ""
        texts = [write_number(value, self.language, digits) + sign for value in values]
        return self.join(texts) if self.shape else texts[0]

    def join(self, texts: Sequence[str]) -> str:
        """One line a row. A lone column takes one line, since `(0,8)` could be two entries."""
        rows = self.rows(texts) if self.width > 1 else [texts]
        return "\n".join(f"({' ; '.join(row)})" for row in rows)
