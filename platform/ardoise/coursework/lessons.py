"""The questions embedded in a lesson, and the resulting steps of an assignment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ardoise.runtime.course import Course, Item
from ardoise.runtime.site import Site
from ardoise_graders.items.course import Assignment
from ardoise_graders.items.embeds import held_ids
from ardoise_graders.items.version import Version


@dataclass(frozen=True)
class LessonStep:
    """One page of an assignment: an item, with those that it embeds if it is a lesson."""

    item: Item
    held: tuple[Item, ...] = ()


def steps_of(
    items: Sequence[Item], version_of: Callable[[Item], Version]
) -> tuple[LessonStep, ...]:
    by_id = {item.id: item for item in items}
    held = {
        item.id: tuple(by_id[each] for each in held_ids(version_of(item)) if each in by_id)
        for item in items
        if item.kind == "lesson"
    }
    in_a_lesson = {item.id for listed in held.values() for item in listed}
    return tuple(
        LessonStep(item, held.get(item.id, ())) for item in items if item.id not in in_a_lesson
    )


def assignment_steps(
    site: Site, course: Course, assignment: Assignment, item_ids: Sequence[str] | None = None
) -> tuple[LessonStep, ...]:
    """Of one person's items, or of all. Checks no right."""
    return steps_of(
        course.items_of(assignment, item_ids),
        lambda item: site.course_cache.version(item.version_id),
    )


def step_index(steps: Sequence[LessonStep], item: Item) -> int:
    """Of the page that shows the item."""
    return next(index for index, step in enumerate(steps) if item in (step.item, *step.held))
