"""The layouts that Moodle's and Canvas's gradebooks import."""

from collections import Counter
from decimal import Decimal
from fractions import Fraction

from ardoise.accounts.people import Member
from ardoise.gradebook.exports.sheets import by_name, figure
from ardoise.gradebook.figures import rounded
from ardoise.gradebook.grid import Grid
from ardoise.gradebook.marks import AssignmentMark, Marks
from ardoise.spreadsheet import Value, Verbatim, to_csv

_MOODLE_NO_GRADE = Verbatim("-")
_CANVAS_EXCUSED = "EX"


def moodle_csv(grid: Grid) -> str:
    """The teacher tells Moodle which column names the user, so each of the three is offered."""
    columns = _columns(grid)
    headings = [f"{title} (/{figure(worth)})" for title, worth in columns.values()]
    who = ["ID number", "Email address", "Username", "Full name"]
    rows: list[list[Value]] = [[*who, *headings, f"Total (/{figure(grid.blank.out_of)})"]]
    for row in by_name(grid):
        student, login = row.student, row.student.account.login
        marks = [_on(row.marks.assignments[index], worth) for index, (_, worth) in columns.items()]
        marks.append(_on(row.marks, grid.blank.out_of))
        # Moodle looks up no one for an empty cell, whereas it reports one that it does not know.
        names = [student.number or login, student.email or login, login, student.account.name]
        rows.append([*names, *(_MOODLE_NO_GRADE if each is None else each for each in marks)])
    return to_csv(rows)


def canvas_csv(grid: Grid) -> str:
    """It has no total, which Canvas would take for one more assignment."""
    columns = _columns(grid)
    who = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows: list[list[Value]] = [
        [*who, *(title for title, _ in columns.values())],
        ["Points Possible", None, None, None, None, *(worth for _, worth in columns.values())],
    ]
    for row in by_name(grid):
        marks = [(row.marks.assignments[index], worth) for index, (_, worth) in columns.items()]
        values = (
            _CANVAS_EXCUSED if each.standing.is_left_out else _on(each, worth)
            for each, worth in marks
        )
        rows.append([*_canvas_student(row.student), *values])
    return to_csv(rows)


def _columns(grid: Grid) -> dict[int, tuple[str, Decimal]]:
    """By the assignment's index. Canvas finds a column by its heading, so no two are alike."""
    uses = Counter(each.title for each in grid.course.outline.assignments)
    columns = {}
    for index, mark in enumerate(grid.blank.assignments):
        title = mark.assignment.title
        if mark.out_of:
            heading = title if uses[title] == 1 else f"{title} [{mark.assignment.id}]"
            columns[index] = (heading, mark.out_of)
    return columns


def _on(mark: AssignmentMark | Marks, worth: Decimal) -> Decimal | None:
    """A column has one maximum there, so a mark that is out of less is scaled up to it."""
    return None if mark.share is None else rounded(mark.share * Fraction(worth))


def _canvas_student(student: Member) -> list[Value]:
    name = ", ".join(filter(None, [student.family_name, student.given_name]))
    return [name, None, student.number, student.account.login, ", ".join(student.groups)]
