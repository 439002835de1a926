"""The grid as a file."""

from decimal import Decimal

from ardoise.gradebook.grid import Grid, Row
from ardoise.spreadsheet import to_csv


def grades_csv(grid: Grid) -> str:
    """`login,name,number,group`, the points of each assignment, then `total`."""
    assignment_ids = [assignment.id for assignment in grid.course.outline.assignments]
    header = ["login", "name", "number", "group", *assignment_ids, "total"]
    return to_csv([header, *map(_cells, grid.rows)])


def _cells(row: Row) -> list[str | Decimal | None]:
    student = row.student
    who = [student.account.login, student.account.name, student.number, ", ".join(student.groups)]
    return [*who, *(mark.points for mark in row.marks.assignments), row.marks.total]
