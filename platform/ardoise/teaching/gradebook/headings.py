"""The columns of the grid."""

from dataclasses import dataclass
from decimal import Decimal

from ardoise.base.errors import NotFound
from ardoise.policy.marks.calculation import Marks
from ardoise.policy.marks.inputs import TOTAL, WHOLE, Column
from ardoise_graders.items.course import Outline


@dataclass(frozen=True)
class Heading:
    column: Column
    out_of: Decimal
    title: str = ""
    """Empty for the total."""

    @property
    def key(self) -> str:
        """What names it in an address."""
        return f"mark.{self.column[1] or self.column[0]}" if self.title else "total"


def first_view(outline: Outline) -> str:
    """The course's own view adds nothing to a lone assignment's, unless it has a scale."""
    is_lone = len(outline.assignments) == 1 and outline.scale is None
    return outline.assignments[0].id if is_lone else WHOLE


def headings_of(blank: Marks, assignment_id: str) -> tuple[Heading, ...]:
    """Those of what is worth points, then the total."""
    if assignment_id == WHOLE:
        assignments = (
            Heading((each.assignment.id, WHOLE), each.out_of, each.assignment.title)
            for each in blank.assignments
            if any(one.item.points for one in each.items)
        )
        return (*assignments, Heading(TOTAL, blank.out_of))
    mark = blank.assignment(assignment_id)
    if mark is None:
        raise NotFound
    items = (
        Heading((assignment_id, each.item.id), each.out_of, each.item.title)
        for each in mark.items
        if each.item.points
    )
    return (*items, Heading((assignment_id, WHOLE), mark.out_of))
