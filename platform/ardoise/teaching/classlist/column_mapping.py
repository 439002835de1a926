"""Which cells of a list hold what: our reading, unless the teacher corrects it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ardoise.base.wording import say
from ardoise.teaching.classlist.roster.columns import (
    IDENTIFYING,
    MAX_TITLE_ROWS,
    RosterLayout,
    best_layout,
    named_columns,
)
from ardoise.teaching.classlist.roster.tables import BadRoster, RosterTable, TableRow
from ardoise.teaching.classlist.roster.titles import Field

MAX_COLUMNS_OFFERED = 40
"""Beyond those that are recognised. The rest of a gradebook's columns are marks."""
SAMPLES_SHOWN = 3


@dataclass(frozen=True)
class ColumnChoices:
    """None leaves it to us."""

    table: int | None = None
    header: int | None = None
    """The line of the titles; 0 if there is none."""
    fields: Mapping[int, Field] | None = None
    """By column."""


@dataclass(frozen=True)
class MappedColumn:
    index: int
    title: str
    samples: tuple[str, ...]
    field: Field | None


@dataclass(frozen=True)
class ColumnMapping:
    tables: Sequence[RosterTable]
    table_index: int
    header: TableRow
    fields: Mapping[int, Field]

    @property
    def table(self) -> RosterTable:
        return self.tables[self.table_index]

    @property
    def first_lines(self) -> tuple[TableRow, ...]:
        """Those that may hold the titles."""
        return self.table.lines[:MAX_TITLE_ROWS]

    @property
    def columns(self) -> list[MappedColumn]:
        rows = [line for line in self.table.lines if line.number > self.header.number]
        width = max(len(line.cells) for line in (self.header, *rows))
        return [
            MappedColumn(
                index,
                self.header.cell(index),
                tuple(filter(None, (row.cell(index) for row in rows)))[:SAMPLES_SHOWN],
                self.fields.get(index),
            )
            for index in sorted({*range(min(width, MAX_COLUMNS_OFFERED)), *self.fields})
        ]

    def layout(self) -> RosterLayout:
        """Raises `BadRoster`."""
        if self.table.fault:
            raise BadRoster(self.table.fault)
        if any(count > 1 for count in Counter(self.fields.values()).values()):
            raise BadRoster(say("Two columns are read as the same thing. Keep one."))
        if not set(IDENTIFYING) & set(self.fields.values()):
            raise BadRoster(say("Say which column holds logins, addresses or student numbers."))
        return RosterLayout(self.table, self.header, {field: i for i, field in self.fields.items()})


def read_as(tables: Sequence[RosterTable], choice: ColumnChoices) -> ColumnMapping:
    if not any(table.lines or table.fault for table in tables):
        raise BadRoster(say("This list is empty."))
    index = choice.table
    if index is None or index not in range(len(tables)):
        index = max(range(len(tables)), key=lambda each: _likelihood(tables[each]))
    header = _header(tables[index], choice.header)
    reading = ColumnMapping(tables, index, header, choice.fields or {})
    return replace(reading, fields=_suggested(reading)) if choice.fields is None else reading


def _likelihood(table: RosterTable) -> tuple[int, bool, int]:
    layout = best_layout(table)
    # Cells copied from a spreadsheet come with tabs, however many commas they hold.
    is_copied = table.separator == "\t" and any(line.cells[1:] for line in table.lines)
    cells = sum(len(line.cells) for line in table.lines)
    return len(layout.columns) if layout else 0, is_copied, cells


def _header(table: RosterTable, number: int | None) -> TableRow:
    if number is None and (layout := best_layout(table)):
        return layout.header
    untitled = TableRow(0, ("",) * max((len(line.cells) for line in table.lines), default=0))
    return next((line for line in table.lines if line.number == number), untitled)


def _suggested(reading: ColumnMapping) -> dict[int, Field]:
    named = named_columns(reading.table, reading.header)
    if Field.LAST_NAME in named and not named.keys() & {Field.FIRST_NAME, Field.NAME}:
        named[Field.NAME] = named.pop(Field.LAST_NAME)
    if not reading.header.number:
        for column in reading.columns:
            if column.samples and all("@" in sample for sample in column.samples):
                named.setdefault(Field.EMAIL, column.index)
    return {index: field for field, index in named.items()}
