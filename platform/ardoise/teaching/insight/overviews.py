"""A course, or one assignment, at a glance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from statistics import mean, median

from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.policy.marks.values import rounded
from ardoise.runtime.course import Item, ItemRef
from ardoise.runtime.site import Site
from ardoise.teaching.gradebook.cache import refresh
from ardoise.teaching.gradebook.cells import class_cells
from ardoise.teaching.insight.discrimination import Discrimination, discriminations
from ardoise.teaching.insight.findings import GroupFinding, Survey, survey
from ardoise.teaching.insight.pools import HardItem, Points, hard_items
from ardoise.teaching.insight.scope import Scope, open_scope
from ardoise.teaching.insight.scores import Success, Tries, tries_by_item
from ardoise_graders.items.course import Assignment, Mode

COMMONEST = 8
MOST_DOUBTS = 10
BANDS = 10


@dataclass(frozen=True)
class Spread:
    out_of: Decimal
    bands: tuple[int, ...]
    """Students by tenth of the points. Full marks are in the last."""
    mean: Decimal
    median: Decimal
    is_pending: bool

    @property
    def edges(self) -> list[Decimal]:
        return [rounded(Fraction(self.out_of) * band / BANDS) for band in range(BANDS + 1)]


@dataclass(frozen=True)
class InsightOverview:
    scope: Scope
    doubts: Sequence[GroupFinding]
    commonest: Sequence[GroupFinding]
    spread: Spread | None
    hard_items: Sequence[tuple[Assignment, HardItem]]


@dataclass(frozen=True)
class AssignmentLine:
    assignment: Assignment
    exercises: int
    answered: int
    possible: int
    """How many exercises the students have, in all."""


@dataclass(frozen=True)
class ItemLine:
    item: Item
    success: Success
    discrimination: Discrimination | None
    """None for a cancelled question."""


def course_overview(
    site: Site, viewer: Account, course_id: str, group: str = ""
) -> tuple[InsightOverview, list[AssignmentLine]]:
    scope = _with_fresh_marks(site, viewer, course_id, group)
    overview, found = _overview(site, scope)
    course, lines = scope.context.course, []
    for assignment in course.outline.assignments:
        places = [
            ItemRef(course.id, assignment.id, item.id) for item in exercises(scope, assignment)
        ]
        if places:
            answered = sum(found.answered.get(place, 0) for place in places)
            with site.database.reading() as session:
                takers = scope.takers(session, assignment)
            possible = sum(takers[place.item_id] for place in places)
            lines.append(AssignmentLine(assignment, len(places), answered, possible))
    return overview, lines


def assignment_overview(
    site: Site, viewer: Account, course_id: str, assignment_id: str, group: str = ""
) -> tuple[InsightOverview, list[ItemLine]]:
    scope = _with_fresh_marks(site, viewer, course_id, group)
    assignment = scope.context.published(assignment_id)
    overview, found = _overview(site, scope, assignment.id)
    with site.database.reading() as session:
        tries = tries_by_item(session, scope, assignment.id)
        takers = scope.takers(session, assignment)
    told = discriminations(_points(assignment, found, tries))
    return overview, [
        ItemLine(
            item,
            Success.of(tries.get(item.id, {}).values(), takers[item.id]),
            told.get(item.id),
        )
        for item in exercises(scope, assignment)
    ]


def exercises(scope: Scope, assignment: Assignment) -> list[Item]:
    return [item for item in scope.context.course.items_of(assignment) if item.points]


def _with_fresh_marks(site: Site, viewer: Account, course_id: str, group: str) -> Scope:
    with site.database.reading() as session:
        scope = open_scope(site, session, viewer, course_id, group)
    refresh(site, scope.context.course.id)
    return scope


def _overview(site: Site, scope: Scope, assignment_id: str = "") -> tuple[InsightOverview, Survey]:
    with site.database.reading() as session:
        found = survey(session, scope, assignment_id)
        doubts = found.doubts[:MOST_DOUBTS]
        commonest = [group for group in found.groups if group not in doubts][:COMMONEST]
        findings = found.findings(site, session, [*doubts, *commonest])
        spread = spread_of_marks(session, scope, assignment_id)
        hard = [
            (assignment, each)
            for assignment in scope.context.course.outline.assignments
            if assignment.pools and assignment_id in ("", assignment.id)
            for each in _hard_items(session, assignment, found)
        ]
    cut = len(doubts)
    return InsightOverview(scope, findings[:cut], findings[cut:], spread, hard), found


def _hard_items(session: Session, assignment: Assignment, found: Survey) -> list[HardItem]:
    points = _points(assignment, found, tries_by_item(session, found.scope, assignment.id))
    items = {item.id: item for item in exercises(found.scope, assignment) if item.id in points}
    return [each for pool in assignment.pools for each in hard_items(pool, items, points)]


def _points(assignment: Assignment, found: Survey, tries: Mapping[str, Tries]) -> Points:
    """With verdicts shown, nearly all succeed in the end, so use the first try."""
    telling = -1 if assignment.rules.mode is Mode.EXAM else 0
    return {
        item.id: {
            who: its[telling] * float(item.points) for who, its in tries.get(item.id, {}).items()
        }
        for item in exercises(found.scope, assignment)
        if (assignment.id, item.id) not in found.cancelled
    }


def spread_of_marks(session: Session, scope: Scope, assignment_id: str = "") -> Spread | None:
    """For an assignment, or else the course. None until someone has a mark."""
    cells = class_cells(session, scope.context.course.id, assignment_id)
    ours = [cell for account_id, cell in cells.items() if account_id in scope.students]
    # As shares, since someone excused from an item is marked out of less.
    shares = [
        Fraction(cell.points) / Fraction(cell.out_of)
        for cell in ours
        if cell.points is not None and cell.out_of and not cell.is_left_out
    ]
    if not shares:
        return None
    bands = [0] * BANDS
    for share in shares:
        bands[min(int(share * BANDS), BANDS - 1)] += 1
    out_of = max(cell.out_of for cell in ours)
    return Spread(
        out_of=out_of,
        bands=tuple(bands),
        mean=rounded(mean(shares) * Fraction(out_of)),
        median=rounded(median(shares) * Fraction(out_of)),
        is_pending=any(cell.is_pending for cell in ours),
    )
