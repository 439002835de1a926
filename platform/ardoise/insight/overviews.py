"""A course, or one assignment, at a glance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ardoise.accounts.people import Account
from ardoise.catalog.course import Item, Place
from ardoise.gradebook.cache import refresh
from ardoise.insight.discrimination import Discrimination, discriminations
from ardoise.insight.findings import Finding, Survey, survey
from ardoise.insight.scope import Scope, open_scope
from ardoise.insight.spread import Spread, spread_of_marks
from ardoise.insight.tries import Success, Tries, tries_by_item
from ardoise.site import Site
from ardoise_graders.items.course import Assignment, Mode

COMMONEST = 8
MOST_DOUBTS = 10


@dataclass(frozen=True)
class Overview:
    scope: Scope
    doubts: Sequence[Finding]
    commonest: Sequence[Finding]
    spread: Spread | None


@dataclass(frozen=True)
class AssignmentLine:
    assignment: Assignment
    exercises: int
    answered: int
    """Of the exercises times the students."""


@dataclass(frozen=True)
class ItemLine:
    item: Item
    success: Success
    discrimination: Discrimination | None
    """None for a cancelled question."""


def course_overview(
    site: Site, viewer: Account, course_id: str, group: str = ""
) -> tuple[Overview, list[AssignmentLine]]:
    scope = _with_fresh_marks(site, viewer, course_id, group)
    overview, found = _overview(site, scope)
    course, lines = scope.seat.course, []
    for assignment in course.outline.assignments:
        places = [Place(course.id, assignment.id, item.id) for item in exercises(scope, assignment)]
        if places:
            answered = sum(found.answered.get(place, 0) for place in places)
            lines.append(AssignmentLine(assignment, len(places), answered))
    return overview, lines


def assignment_overview(
    site: Site, viewer: Account, course_id: str, assignment_id: str, group: str = ""
) -> tuple[Overview, list[ItemLine]]:
    scope = _with_fresh_marks(site, viewer, course_id, group)
    assignment = scope.assignment(assignment_id)
    overview, found = _overview(site, scope, assignment.id)
    with site.database.reading() as session:
        tries = tries_by_item(session, scope, assignment.id)
    items = exercises(scope, assignment)
    counted = [item for item in items if (assignment.id, item.id) not in found.cancelled]
    told = discriminations(
        {item.id: _points(assignment, item, tries.get(item.id, {})) for item in counted}
    )
    return overview, [
        ItemLine(
            item,
            Success.of(tries.get(item.id, {}).values(), len(scope.students)),
            told.get(item.id),
        )
        for item in items
    ]


def exercises(scope: Scope, assignment: Assignment) -> list[Item]:
    return [item for item in scope.seat.course.items_of(assignment) if item.points]


def _with_fresh_marks(site: Site, viewer: Account, course_id: str, group: str) -> Scope:
    with site.database.reading() as session:
        scope = open_scope(site, session, viewer, course_id, group)
    refresh(site, scope.seat.course.id)
    return scope


def _overview(site: Site, scope: Scope, assignment_id: str = "") -> tuple[Overview, Survey]:
    with site.database.reading() as session:
        found = survey(session, scope, assignment_id)
        doubts = found.doubts[:MOST_DOUBTS]
        commonest = [group for group in found.groups if group not in doubts][:COMMONEST]
        findings = found.findings(site, session, [*doubts, *commonest])
        spread = spread_of_marks(session, scope, assignment_id)
    return Overview(scope, findings[: len(doubts)], findings[len(doubts) :], spread), found


def _points(assignment: Assignment, item: Item, tries: Tries) -> Mapping[int, float]:
    """Where verdicts are shown, nearly all get there in the end: the first try tells them apart."""
    telling = -1 if assignment.rules.mode is Mode.EXAM else 0
    return {student: scores[telling] * float(item.points) for student, scores in tries.items()}
