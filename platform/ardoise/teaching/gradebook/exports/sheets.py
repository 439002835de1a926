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
    for row in by_name(grid):
        cells = dict(cells_of(row.marks))
        remarks = (
            remark.to(language)
            for column, title in titles.items()
            if column in cells
            for remark in _remarks(title, column, cells[column], worths[column], language)
        )
        points = {column: cell.points for column, cell in cells.items()}
        points |= {(key, WHOLE): each for key, each in grid.points_of(row).items()}
        points[TOTAL] = grid.total_of(row)
        values = (_value(cells.get(column), points.get(column), language) for column in titles)
        rows.append([*_who(row.student), *values, " ".join(remarks)])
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


def _value(cell: CachedMark | None, points: Decimal | None, language: Language) -> Value:
    if cell is None:
        return say("not drawn").to(language)
    return _NO_FIGURE[cell.standing].to(language) if cell.standing in _NO_FIGURE else points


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
