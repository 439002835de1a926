"""The layouts that Moodle's and Canvas's gradebooks import."""

import re
from collections import Counter
from collections.abc import Callable
from decimal import Decimal

from ardoise.accounts.people import Member
from ardoise.base.spreadsheet import Value, Verbatim, to_csv
from ardoise.policy.marks.values import AssignmentMark, points_on
from ardoise.teaching.gradebook.exports.sheets import by_name, figure
from ardoise.teaching.gradebook.grid import Grid

MOODLE_NEW_ITEM_MAXIMUM = Decimal(100)
"""Moodle's import reads no maximum from the file, and gives this one to each item that it makes."""

_MOODLE_NO_GRADE = Verbatim("-")
_CANVAS_EXCUSED = "EX"
_CANVAS_WHO = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
# Canvas drops a column whose heading holds one of these, in this letter case, as its own total.
_CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade|Status)")
# It takes a number in brackets at the end for the id of one of its assignments.
_CANVAS_ID = re.compile(r"(?<=\s)\(([0-9]+)\)\Z")
# It rewrites the separators of whatever looks like a decimal number, headings included.
_CANVAS_DECIMAL = re.compile(r"(?=.*[.,])-?[0-9.,]+%?")


def moodle_csv(grid: Grid, maximum: Decimal | None) -> str:
    """Every mark is out of `maximum`, or with None out of its column's own points.

    The teacher tells Moodle which column names the user, so each of the three is offered.
    """
    columns = _columns(grid)
    titles = [*(title for title, _ in columns.values()), "Total"]
    worths = [maximum or own for _, own in (*columns.values(), ("", grid.blank.out_of))]
    headings = (f"{title} (/{figure(worth)})" for title, worth in zip(titles, worths, strict=True))
    rows: list[list[Value]] = [["ID number", "Email address", "Username", "Full name", *headings]]
    for row in by_name(grid):
        student, login = row.student, row.student.account.login
        marks = (row.marks.assignments[index] for index in columns)
        points = [*map(_counted_points, marks, worths), points_on(row.marks, worths[-1])]
        # Moodle looks up no one for an empty cell, whereas it reports one that it does not know.
        names = [student.number or login, student.email or login, login, student.account.name]
        rows.append([*names, *(_MOODLE_NO_GRADE if each is None else each for each in points)])
    return to_csv(rows)


def canvas_csv(grid: Grid) -> str:
    """It has no total, which Canvas would take for one more assignment."""
    columns = _columns(grid, _canvas_heading)
    rows: list[list[Value]] = [
        [*_CANVAS_WHO, *(title for title, _ in columns.values())],
        ["Points Possible", None, None, None, None, *(worth for _, worth in columns.values())],
    ]
    for row in by_name(grid):
        marks = [(row.marks.assignments[index], worth) for index, (_, worth) in columns.items()]
        values = (
            _CANVAS_EXCUSED
            if each.standing.is_left_out or each.is_dropped
            else points_on(each, worth)
            for each, worth in marks
        )
        rows.append([*_canvas_student(row.student), *values])
    return to_csv(rows)


def _counted_points(mark: AssignmentMark, worth: Decimal) -> Decimal | None:
    """The LMS adds up its own total, which must leave out what ours does."""
    return None if mark.is_dropped else points_on(mark, worth)


def _columns(
    grid: Grid, heading_of: Callable[[str, str], str] = lambda title, _: title
) -> dict[int, tuple[str, Decimal]]:
    """By the assignment's index. Canvas finds a column by its heading, so no two are alike.

    Work that is not in our total is left out, since the LMS would count it in its own.
    """
    headings = [heading_of(each.title, each.id) for each in grid.course.outline.assignments]
    uses = Counter(headings)
    return {
        index: (heading if uses[heading] == 1 else f"{heading} [{mark.assignment.id}]", mark.out_of)
        for index, (heading, mark) in enumerate(zip(headings, grid.blank.assignments, strict=True))
        if mark.out_of and mark.assignment.counts_in_total
    }


def _canvas_heading(title: str, assignment_id: str) -> str:
    """The nearest to the title that Canvas reads as a title, and as nothing else."""
    if title in _CANVAS_WHO or _CANVAS_DECIMAL.fullmatch(title):
        return f"{title} [{assignment_id}]"
    return _CANVAS_ID.sub(r"[\1]", _CANVAS_TOTAL.sub(lambda found: found[0].capitalize(), title))


def _canvas_student(student: Member) -> list[Value]:
    name = ", ".join(filter(None, [student.family_name, student.given_name]))
    return [name, None, student.number, student.account.login, ", ".join(student.groups)]
