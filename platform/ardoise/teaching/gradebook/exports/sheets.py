"""The grid as a table: plain for scripts, or with titles and remarks, for people."""

from collections.abc import Iterator
from decimal import Decimal

from ardoise.accounts.people import Member, name_key
from ardoise.base.spreadsheet import Value, to_csv
from ardoise.base.text import decimal_text
from ardoise.base.wording import Wording, say
from ardoise.policy.marks.inputs import TOTAL, WHOLE, Column
from ardoise.policy.marks.values import MarkStatus
from ardoise.teaching.gradebook.cells import CachedMark, cells_of
from ardoise.teaching.gradebook.grid import Grid, GridRow
from ardoise_graders.base.translations import Language

# Not translations: these are headings that the reader of class lists knows.
_WHO = {
    "en": ("login", "name", "number", "group"),
    "fr": ("Identifiant", "Nom", "Numéro", "Groupe"),
}
_NO_FIGURE = {
    MarkStatus.PENDING: say("pending"),
    MarkStatus.EXCUSED: say("excused"),
    MarkStatus.EXEMPT: say("exempt"),
    MarkStatus.CANCELLED: say("cancelled"),
}


def grades_csv(grid: Grid) -> str:
    """`login,name,number,group`, the points of each assignment, then `total`."""
    ids = [assignment.id for assignment in grid.course.outline.assignments]
    rows = (
        [*_who(row.student), *grid.points_of(row).values(), grid.total_of(row)] for row in grid.rows
    )
    return to_csv([[*_WHO["en"], *ids, "total"], *rows])


def sheet(grid: Grid, language: Language, *, with_items: bool = False) -> list[list[Value]]:
    """Its last column warns of pending work, and of a mark that was scaled up to its column."""
    titles = dict(_titles(grid, language, with_items))
    worths = {column: cell.out_of for column, cell in cells_of(grid.blank)}
    headings = [f"{title} (/{figure(worths[key], language)})" for key, title in titles.items()]
    rows: list[list[Value]] = [[*_WHO[language], *headings, say("Remarks").to(language)]]
    words = {standing: word.to(language) for standing, word in _NO_FIGURE.items()}
    not_drawn = say("not drawn").to(language)
    for row in by_name(grid):
        cells = dict(cells_of(row.marks, with_items=with_items))
        scaled = {(key, WHOLE): each for key, each in grid.points_of(row).items()}
        scaled[TOTAL] = grid.total_of(row)
        values: list[Value] = []
        remarks: list[Wording] = []
        for column, title in titles.items():
            if (cell := cells.get(column)) is None:
                values.append(not_drawn)
                continue
            values.append(words.get(cell.standing) or scaled.get(column, cell.points))
            if cell.is_dropped or cell.is_pending or cell.out_of != worths[column]:
                remarks += _remarks(title, column, cell, worths[column], language)
        rows.append([*_who(row.student), *values, " ".join([one.to(language) for one in remarks])])
    return rows


def by_name(grid: Grid) -> list[GridRow]:
    return sorted(grid.rows, key=lambda row: name_key(row.student))


def figure(value: Decimal, language: Language = "en") -> str:
    return decimal_text(value.normalize(), language)


def _who(student: Member) -> list[Value]:
    return [student.account.login, student.account.name, student.number, ", ".join(student.groups)]


def _titles(grid: Grid, language: Language, with_items: bool) -> Iterator[tuple[Column, str]]:
    for mark in grid.blank.assignments:
        assignment, items = mark.assignment, [each.item for each in mark.items if each.item.points]
        for item in items if with_items else ():
            yield (assignment.id, item.id), f"{assignment.title} · {item.title}"
        if items:
            yield (assignment.id, WHOLE), assignment.title
    yield TOTAL, say("Total").to(language)


def _remarks(
    title: str, column: Column, cell: CachedMark, worth: Decimal, language: Language
) -> Iterator[Wording]:
    if column[1] != WHOLE:
        if cell.is_dropped:
            yield say("{title}: not counted, as it is not among the best.", title=title)
        return
    if cell.is_dropped:
        yield say("{title}: dropped from the total, as one of the lowest.", title=title)
    if cell.is_pending:
        yield say("{title}: an answer awaits its mark.", title=title)
    if cell.out_of != worth and cell.points is not None:
        yield say(
            "{title}: scaled up from {points} out of {most}.",
            title=title,
            points=figure(cell.points, language),
            most=figure(cell.out_of, language),
        )
