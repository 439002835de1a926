"""The questions embedded in a lesson, and the resulting steps of an assignment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import select

from ardoise.coursework.item_state import ItemState, build_item_state
from ardoise.coursework.work import begin_work, variant_index
from ardoise.policy import access
from ardoise.policy.access import ItemContext
from ardoise.policy.marks.visible import own_record
from ardoise.runtime.course import Course, Item
from ardoise.runtime.site import Site
from ardoise.storage.models import WorkRow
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


def open_held(site: Site, lesson: ItemState) -> list[ItemState]:
    """As `open_item` would give each, in one transaction."""
    entries = access.enter_beside(lesson.entry, held_ids(lesson.version))
    return _begun(site, lesson.entry, entries) or _begin(site, entries)


def _begun(
    site: Site, lesson: ItemContext, entries: Sequence[ItemContext]
) -> list[ItemState] | None:
    """None unless the person already has a variant of each."""
    own = select(WorkRow).filter_by(
        course_id=lesson.place.course_id,
        account_id=lesson.holder_id,
        assignment_id=lesson.place.assignment_id,
    )
    item_states = []
    with site.database.reading() as session:
        works = {work.item_id: work for work in session.scalars(own)}
        record = own_record(session, lesson)
        for entry in entries:
            work, version = (
                works.get(entry.item.id),
                site.course_cache.version(entry.item.version_id),
            )
            if work is None or (index := variant_index(work, version.variants)) is None:
                return None
            item_states.append(build_item_state(site, session, entry, work, index, record))
    return item_states


def _begin(site: Site, entries: Sequence[ItemContext]) -> list[ItemState]:
    if not entries:
        return []
    with site.database.writing(account_id=entries[0].holder_id) as session:
        record = own_record(session, entries[0])
        return [
            build_item_state(site, session, one, *begin_work(site, session, one), record)
            for one in entries
        ]
