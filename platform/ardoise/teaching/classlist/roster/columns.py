"""Finds the header, and what each column holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ardoise.base.wording import say
from ardoise.teaching.classlist.roster.tables import BadRoster, RosterTable, TableRow, on_line
from ardoise.teaching.classlist.roster.titles import Field, match_key, meaning

MAX_TITLE_ROWS = 200

IDENTIFYING = (Field.LOGIN, Field.EMAIL, Field.NUMBER)
"""What may serve as a login, best first."""

_NAMING = (Field.NAME, Field.FIRST_NAME, Field.LAST_NAME)
# Under « Identifiant », Moodle's marking worksheet numbers its rows.
_MOODLE_PARTICIPANT = re.compile(r"Participant ?\d+")


@dataclass(frozen=True)
class RosterLayout:
    table: RosterTable
    header: TableRow
    columns: Mapping[Field, int]


def find_layout(tables: Sequence[RosterTable]) -> RosterLayout:
    """The row that names the most columns is the header, whatever comes above it."""
    layouts = [layout for table in tables if (layout := best_layout(table))]
    if not layouts:
        raise BadRoster(
            next((table.fault for table in tables if table.fault), None)
            or say(
                "No row names a column of logins, e-mail addresses or student numbers. "
                "Add a header, such as login,name,role."
            )
        )
    if len(layouts) > 1 and layouts[0].table.sheet:
        sheets = ", ".join(repr(layout.table.sheet) for layout in layouts)
        raise BadRoster(
            say("Several sheets hold a class list ({sheets}). Save each one as CSV.", sheets=sheets)
        )
    best = max(layouts, key=lambda layout: len(layout.columns))
    if best.table.fault:
        raise BadRoster(best.table.fault)
    _refuse_twins(best)
    return best


def best_layout(table: RosterTable) -> RosterLayout | None:
    named = ((line, _candidates(line)) for line in table.lines[:MAX_TITLE_ROWS])
    usable = (each for each in named if any(field in each[1] for field in IDENTIFYING))
    header, _ = max(usable, key=lambda each: len(each[1]), default=(None, None))
    return RosterLayout(table, header, named_columns(table, header)) if header else None


def named_columns(table: RosterTable, header: TableRow) -> dict[Field, int]:
    rows = [line for line in table.lines if line.number > header.number]
    columns = {}
    for field, indexes in _candidates(header).items():
        # A registrar fills in « Nom usuel » only for the few who have one.
        rivals = indexes if field in _NAMING else indexes[:1]
        columns[field] = max(rivals, key=lambda index: sum(bool(row.cell(index)) for row in rows))
    has_address = Field.LOGIN in columns and Field.EMAIL in columns
    if has_address and rows and _MOODLE_PARTICIPANT.fullmatch(rows[0].cell(columns[Field.LOGIN])):
        del columns[Field.LOGIN]
    return columns


def _candidates(line: TableRow) -> dict[Field, list[int]]:
    """The columns whose titles name each field, surest first."""
    meanings = ((meaning(cell), index) for index, cell in enumerate(line.cells))
    ranked = sorted((*found, index) for found, index in meanings if found)
    named = {field: [index for its, _, index in ranked if its is field] for field in Field}
    if any(named[field] for field in _NAMING) and not any(named[each] for each in IDENTIFYING):
        # Beside anything better, a bare "ID" is as often a platform's own key.
        bare = ("id", "userid", "uid")
        named[Field.NUMBER] = [i for i, cell in enumerate(line.cells) if match_key(cell) in bare]
    return {field: indexes for field, indexes in named.items() if indexes}


def _refuse_twins(layout: RosterLayout) -> None:
    titles = [match_key(cell) for cell in layout.header.cells]
    for index in layout.columns.values():
        if titles.count(titles[index]) > 1:
            title = layout.header.cells[index]
            cause = say("two columns are named '{title}'. Rename or remove one.", title=title)
            raise BadRoster(on_line(layout.header.number, cause))
