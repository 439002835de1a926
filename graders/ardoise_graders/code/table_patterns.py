"""Common mistakes in a DataFrame or a Series. Each is named only if all wrong results have it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ardoise_graders.base.messages import Message, say
from ardoise_graders.code.type_names import describe, family
from ardoise_graders.values.comparison import Comparison, matches
from ardoise_graders.values.python_text import python_text
from ardoise_graders.values.table import Table

Found = tuple[Message, str]
"""What to say, and what tells apart the answers that it fits."""


@dataclass(frozen=True)
class _Tables:
    rule: Comparison
    got: Table
    expected: Table

    @property
    def missing(self) -> list[Any]:
        return _absent(self.expected, self.got)

    @property
    def extra(self) -> list[Any]:
        return _absent(self.got, self.expected)

    @property
    def aligned(self) -> Table | None:
        """The result with its columns in the expected order, if it has just those."""
        if self.got.is_series:
            return self.got
        if self.missing or self.extra:
            return None
        positions = self.got.positions_of(self.expected.labels)
        return self.got.with_columns([at for at in positions if at is not None])

    def wrong_columns(self) -> list[tuple[Any, list[Any], list[Any]]]:
        """Each one's label, cells and expected cells. Empty unless the rows pair off."""
        got, expected = self.aligned, self.expected
        if got is None or not matches(Comparison(), got.index, expected.index):
            return []
        columns = zip(expected.labels, got.columns, expected.columns, strict=True)
        return [each for each in columns if not matches(self.rule, each[1], each[2])]

    def where(self, label: Any, cause: Message) -> Found:
        if self.expected.is_series:
            return cause, ""
        return say("Column `{name}`. {cause}", name=_name(label), cause=cause), _name(label)


Finder = Callable[[_Tables], Found | None]


def table_pattern(
    rule: Comparison, wrong: Sequence[tuple[Any, Any]], finders: dict[str, Finder]
) -> tuple[str, Message, str] | None:
    """`wrong` pairs each wrong result with the expected one."""
    if not wrong or not all(
        type(got) is type(expected) is Table and got.is_series == expected.is_series
        for got, expected in wrong
    ):
        return None
    pairs = [_Tables(rule, got, expected) for got, expected in wrong]
    for name, find in finders.items():
        if (first := find(pairs[0])) and all(map(find, pairs[1:])):
            return name, *first
    return None


def _column_in_index(pair: _Tables) -> Found | None:
    for label in pair.missing:
        if label is not None and label in pair.got.index_names:
            return say(
                "`{name}` is in the index, and should be a column. See `reset_index`.",
                name=_name(label),
            ), _name(label)
    for label in pair.extra:
        if label is not None and label in pair.expected.index_names:
            return say(
                "`{name}` is a column, and should be the index. See `set_index`.", name=_name(label)
            ), _name(label)
    return None


def _missing_column(pair: _Tables) -> Found | None:
    if not pair.missing:
        return None
    name = _name(pair.missing[0])
    if pair.extra:
        return say(
            "The column `{name}` is missing, and the column `{other}` is not expected.",
            name=name,
            other=_name(pair.extra[0]),
        ), name
    return say("The column `{name}` is missing.", name=name), name


def _extra_column(pair: _Tables) -> Found | None:
    if not pair.extra:
        return None
    name = _name(pair.extra[0])
    return say("The column `{name}` is not expected.", name=name), name


def _column_order(pair: _Tables) -> Found | None:
    if pair.aligned is None or not matches(pair.rule, pair.aligned, pair.expected):
        return None
    return say("The columns are right, but not in the expected order."), ""


def _index(pair: _Tables) -> Found | None:
    got, expected = pair.aligned, pair.expected
    if got is None or len(got.index) != len(expected.index):
        return None
    if not matches(pair.rule, _numbered(got), _numbered(expected)):
        return None
    if expected.has_default_index:
        return say(
            "The values are right, but the index should run 0, 1, 2… See `reset_index(drop=True)`."
        ), ""
    return say("The values are right, but not the index, which labels the rows."), ""


def _row_order(pair: _Tables) -> Found | None:
    any_order = pair.rule.but(kind="any_order")
    if pair.aligned is None or not matches(any_order, pair.aligned, pair.expected):
        return None
    return say("The rows are right, but not in the expected order."), ""


def _row_count(pair: _Tables) -> Found | None:
    got, expected = len(pair.got.index), len(pair.expected.index)
    if got == expected:
        return None
    if got > expected and _has_gaps(pair.got) and not _has_gaps(pair.expected):
        return None
    return say(
        "The number of rows is {got} instead of {expected}.", got=got, expected=expected
    ), str(got > expected)


def _column_type(pair: _Tables) -> Found | None:
    for label, got, expected in pair.wrong_columns():
        cells = [(a, b) for a, b in zip(got, expected, strict=True) if None not in (a, b)]
        if cells and all(family(a) != family(b) for a, b in cells):
            given, wanted = map(describe, cells[0])
            return pair.where(
                label,
                say(
                    "Each value is {got} instead of {expected}. Check the `dtype`.",
                    got=given,
                    expected=wanted,
                ),
            )
    return None


def _nan(pair: _Tables) -> Found | None:
    unexpected = say(
        "Values are missing (`NaN`) where none is expected. They may come from the data, or from "
        "indexes that do not line up. See `dropna` and `fillna`."
    )
    for label, got, expected in pair.wrong_columns():
        cells = list(zip(got, expected, strict=True))
        if any(a is None and b is not None for a, b in cells):
            return pair.where(label, unexpected)
        if any(a is not None and b is None for a, b in cells):
            return pair.where(label, say("A value that should stay missing (`NaN`) is filled in."))
    return (unexpected, "") if _has_gaps(pair.got) and not _has_gaps(pair.expected) else None


def _one_column(pair: _Tables) -> Found | None:
    wrong = pair.wrong_columns()
    if len(wrong) != 1 or len(pair.expected.columns) == 1:
        return None
    name = _name(wrong[0][0])
    return say("On this case, only the column `{name}` is wrong.", name=name), name


def _absent(table: Table, other: Table) -> list[Any]:
    found = zip(table.labels, other.positions_of(table.labels), strict=True)
    return [] if table.is_series else [label for label, position in found if position is None]


def _numbered(table: Table) -> Table:
    return replace(table, index=list(range(len(table.index))))


def _has_gaps(table: Table) -> bool:
    return any(cell is None for column in table.columns for cell in column)


def _name(label: Any) -> str:
    return label[:100] if type(label) is str else python_text(label, 100)


LAYOUT: dict[str, Finder] = {
    "column_in_index": _column_in_index,
    "missing_column": _missing_column,
    "extra_column": _extra_column,
    "column_order": _column_order,
    "wrong_index": _index,
    "row_order": _row_order,
    "row_count": _row_count,
    "column_type": _column_type,
    "nan": _nan,
}
VALUES: dict[str, Finder] = {"wrong_column": _one_column}
"""Tried after the patterns of any number, which say more."""
