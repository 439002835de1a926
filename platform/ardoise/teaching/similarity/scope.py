"""Whose answers a member of staff may see compared."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, taught_by
from ardoise.base.errors import NotFound
from ardoise.policy.access import CourseContext
from ardoise.runtime.course import Course, Item, ItemRef
from ardoise.runtime.course_cache import CourseCache
from ardoise.runtime.site import Site
from ardoise.teaching.gradebook.scope import enter_as_staff
from ardoise.teaching.similarity.code import takes_code
from ardoise_graders.items.course import Assignment
from ardoise_graders.kinds.file import FileQuestion


@dataclass(frozen=True)
class SimilarityScope:
    context: CourseContext
    other_courses: Mapping[str, Course]
    """By id: the others that the viewer teaches. Nothing of any other course may show."""
    course_cache: CourseCache

    @property
    def course(self) -> Course:
        return self.context.course

    def exercises(self, assignment: Assignment) -> list[Item]:
        return [item for item in self.course.items_of(assignment) if self._takes_code(item)]

    def places(self, assignment_id: str = "", item_id: str = "") -> list[ItemRef]:
        """Of one exercise, of an assignment's, or with no id of all the course's."""
        return [
            ItemRef(self.course.id, assignment.id, item.id)
            for assignment in self.course.outline.assignments
            if assignment_id in ("", assignment.id)
            for item in self.exercises(assignment)
            if item_id in ("", item.id)
        ]

    def find(self, place: ItemRef) -> tuple[Assignment, Item]:
        assignment = self.course.assignment(place.assignment_id)
        if not (assignment and self.places(assignment.id, place.item_id)):
            raise NotFound
        return assignment, self.course.items[place.item_id]

    def other_years(self, items: list[Item]) -> list[Course]:
        """Those of the viewer's other courses that set one of these exercises."""
        ids = {item.id for item in items}
        return [
            course
            for _, course in sorted(self.other_courses.items())
            if any(ids.intersection(each.items) for each in course.outline.assignments)
        ]

    def _takes_code(self, item: Item) -> bool:
        if item.kind != FileQuestion.kind:
            return item.kind == "code"
        question = self.course_cache.version(item.version_id).variants[0].question
        return isinstance(question, FileQuestion) and takes_code(question)


def open_scope(site: Site, session: Session, viewer: Account, course_id: str) -> SimilarityScope:
    context = enter_as_staff(site, session, viewer, course_id)
    taught = set(session.scalars(taught_by(viewer))) - {context.course.id}
    courses = (site.course_cache.course(session, each) for each in taught)
    return SimilarityScope(
        context, {course.id: course for course in courses if course}, site.course_cache
    )
