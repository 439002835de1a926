"""A course as it is live."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from ardoise_graders.items.course import Assignment, Outline, Rules
from ardoise_graders.items.version import Version

UNPUBLISHED = "-"
"""Stands for an assignment's id in the place of an item that no assignment lists."""


@dataclass(frozen=True)
class ItemRef:
    """An item within an assignment: what drafts, variants and attempts belong to."""

    course_id: str
    assignment_id: str
    item_id: str


@dataclass(frozen=True)
class Item:
    """What a list needs of a version."""

    id: str
    version_id: str
    kind: str
    title: str
    points: Decimal
    takes_answers: bool

    @classmethod
    def of(cls, version: Version) -> "Item":
        takes_answers = version.variants[0].question.takes_answers
        return cls(
            version.item_id, version.id, version.kind, version.title, version.points, takes_answers
        )


@dataclass(frozen=True)
class Course:
    outline: Outline
    items: Mapping[str, Item]

    @property
    def id(self) -> str:
        return self.outline.id

    @cached_property
    def unpublished(self) -> Assignment:
        """The items that only staff see, as an untitled practice assignment."""
        listed = {item for assignment in self.outline.assignments for item in assignment.items}
        items = tuple(sorted(self.items.keys() - listed))
        return Assignment(id=UNPUBLISHED, title="", rules=Rules(), items=items)

    def assignment(self, assignment_id: str) -> Assignment | None:
        candidates = (*self.outline.assignments, self.unpublished)
        return next((each for each in candidates if each.id == assignment_id), None)

    def items_of(
        self, assignment: Assignment, ids: Sequence[str] | None = None
    ) -> tuple[Item, ...]:
        """Those with these ids, or all, each with the points that it has in this assignment."""
        items = (self.items[each] for each in (assignment.items if ids is None else ids))
        points = assignment.item_points
        return tuple(
            replace(item, points=points[item.id]) if item.id in points else item for item in items
        )
