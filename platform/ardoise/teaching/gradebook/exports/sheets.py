"""The grid as a table: plain for scripts, or with titles and remarks, for people."""

from collections.abc import Iterator
from decimal import Decimal

from ardoise.accounts.people import Member, name_key
from ardoise.base.spreadsheet import Value, to_csv
from ardoise.base.text import decimal_text
from ardoise.base.wording import Wording, say
from ardoise.policy.marks.values import AssignmentMark, Marks, MarkStatus, points_on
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
    words = {standing: word.to(language) for standing, word in _NO_FIGURE.items()}
    not_drawn, total = say("not drawn").to(language), say("Total").to(language)
    headings, parts = [], []
    for index, blank in enumerate(grid.blank.assignments):
        if items := [each for each in blank.items if each.item.points]:
            title, items = blank.assignment.title, items if with_items else []
            titles = {each.item.id: f"{title} · {each.item.title}" for each in items}
            headings += [(titles[each.item.id], each.out_of) for each in items]
            headings.append((title, blank.out_of))
            parts.append((index, titles, title, blank.out_of))
    headings.append((total, grid.blank.out_of))
    labels = [f"{title} (/{figure(worth, language)})" for title, worth in headings]
    rows: list[list[Value]] = [[*_WHO[language], *labels, say("Remarks").to(language)]]
    for row in by_name(grid):
        values = _who(row.student)
        remarks: list[Wording] = []
        for index, titles, title, worth in parts:
            mark = row.marks.assignments[index]
            drawn = {each.item.id: each for each in mark.items} if titles else {}
            for item_id, item_title in titles.items():
                item = drawn.get(item_id)
                values.append(words.get(item.standing) or item.points if item else not_drawn)
                if item and item.is_dropped:
                    remarks.append(
                        say("{title}: not counted, as it is not among the best.", title=item_title)
                    )
            values.append(words.get(mark.standing) or points_on(mark, worth))
            remarks += _remarks(title, mark, worth, language)
        values.append(words.get(row.marks.standing) or grid.total_of(row))
        remarks += _remarks(total, row.marks, grid.blank.out_of, language)
        rows.append([*values, " ".join([one.to(language) for one in remarks])])
    return rows


def by_name(grid: Grid) -> list[GridRow]:
    return sorted(grid.rows, key=lambda row: name_key(row.student))


def figure(value: Decimal, language: Language = "en") -> str:
    return decimal_text(value.normalize(), language)


def _who(student: Member) -> list[Value]:
    return [student.account.login, student.account.name, student.number, ", ".join(student.groups)]


def _remarks(
    title: str, mark: AssignmentMark | Marks, worth: Decimal, language: Language
) -> Iterator[Wording]:
    if isinstance(mark, AssignmentMark) and mark.is_dropped:
        yield say("{title}: dropped from the total, as one of the lowest.", title=title)
    if mark.is_pending:
        yield say("{title}: an answer awaits its mark.", title=title)
    if mark.out_of != worth:
        points = mark.total if isinstance(mark, Marks) else mark.points
        if points is not None:
            yield say(
                "{title}: scaled up from {points} out of {most}.",
                title=title,
                points=figure(points, language),
                most=figure(mark.out_of, language),
            )
