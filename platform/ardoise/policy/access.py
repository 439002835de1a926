"""Access control for every page, API route and export.

A role applies to one course only. What a person may not know of raises `NotFound`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from math import inf

from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member, find_member
from ardoise.base.errors import Forbidden, NotFound, Refusal, Refused
from ardoise.policy.prerequisites import unlocked
from ardoise.policy.rules import Phase, phase
from ardoise.policy.teams.authors import TeamAuthor, people_behind
from ardoise.policy.teams.membership import Team
from ardoise.policy.terms import Terms
from ardoise.policy.terms_loader import load_terms
from ardoise.runtime.course import UNPUBLISHED, Course, Item, ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models import Role
from ardoise_graders.base.results import Result, Status
from ardoise_graders.items.course import Assignment, Mode, Rules, Solutions


@dataclass(frozen=True)
class CourseContext:
    """A person in a live course."""

    course: Course
    member: Member
    terms: Terms
    """Loaded for this person alone, staff included. `load_terms` gives the class's."""
    now: datetime
    """When they came in."""
    unlocked: frozenset[str] = field(default=frozenset(), kw_only=True)
    """Ids of the assignments whose `requires` is known not to hold this person back."""
    _known_rules: dict[str, tuple[Assignment, Rules]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def item_ids(self, assignment: Assignment) -> tuple[str, ...]:
        """A student's own, in their order: no other exists for them. Staff have them all."""
        if self.member.is_staff:
            return assignment.items
        return assignment.items_for(self.terms.draws.get(assignment.id, ()))

    def published(self, assignment_id: str) -> Assignment:
        """Raises `NotFound`."""
        for assignment in self.course.outline.assignments:
            if assignment.id == assignment_id:
                return assignment
        raise NotFound

    def exam(self, exam_id: str) -> Assignment:
        exam = self.published(exam_id)
        if exam.rules.mode is not Mode.EXAM:
            raise NotFound
        return exam

    def is_locked(self, assignment: Assignment) -> bool:
        is_gated = bool(assignment.requires) and not self.member.is_staff
        return is_gated and assignment.id not in self.unlocked

    def rules_of(self, assignment: Assignment) -> Rules:
        """The rules that bind this person. Staff try any item as practice, and get no mark."""
        return Rules() if self.member.is_staff else self._as_student(assignment)

    def phase_of(self, assignment: Assignment) -> Phase:
        """A student's own. For staff, that of students with the common dates."""
        return phase(self._as_student(assignment), self.now)

    def _as_student(self, assignment: Assignment) -> Rules:
        known = self._known_rules.get(assignment.id)
        if known is None or known[0] is not assignment:
            known = assignment, self.terms.rules_for(self.member, assignment)
            self._known_rules[assignment.id] = known
        return known[1]

    def sees_items(self, assignment: Assignment) -> bool:
        return self.barrier(assignment) is None

    def barrier(self, assignment: Assignment) -> Refusal | None:
        """Why this person may not read the assignment's items, not even their titles."""
        rules = self.rules_of(assignment)
        current = phase(rules, self.now)
        if current is Phase.UPCOMING:
            return Refusal.NOT_OPEN
        if self.is_locked(assignment):
            return Refusal.LOCKED
        if not (rules.duration or rules.access_code) or self.sees_scores(assignment):
            return None
        if self.terms.sitting(self.member, assignment):
            return None
        return Refusal.CLOSED if current is Phase.CLOSED else Refusal.NOT_STARTED

    def sees_scores(self, assignment: Assignment | None) -> bool:
        """An assignment that is gone may have been an exam."""
        if self.member.is_staff:
            return True
        if assignment is None or not self.terms.shows_scores(self.member, assignment, self.now):
            return False
        return assignment.rules.mode is not Mode.EXAM or not self._is_asked_again(assignment)

    def _is_asked_again(self, exam: Assignment) -> bool:
        """Whether they are writing another exam that has one of its items."""
        return any(
            self.terms.sitting(self.member, other)
            and not set(other.items).isdisjoint(exam.items)
            and self.phase_of(other) is Phase.OPEN
            for other in self.course.outline.assignments
            if other.id != exam.id and other.rules.mode is Mode.EXAM
        )

    def at(self, assignment: Assignment, item_id: str) -> "ItemContext":
        """Checks no right."""
        item = self.course.items[item_id]
        item = replace(item, points=assignment.item_points.get(item_id, item.points))
        place = ItemRef(self.course.id, assignment.id, item_id)
        entry = ItemContext(
            self.course,
            self.member,
            self.terms,
            self.now,
            place,
            assignment,
            item,
            unlocked=self.unlocked,
        )
        entry._known_rules.update(self._known_rules)
        return entry


@dataclass(frozen=True)
class ItemContext(CourseContext):
    """A person and an item that they may read."""

    place: ItemRef
    assignment: Assignment
    item: Item

    @cached_property
    def rules(self) -> Rules:
        return self.rules_of(self.assignment)

    @property
    def team(self) -> Team | None:
        return self.terms.teams.of(self.member.account.id, self.assignment.id)

    @property
    def holder_id(self) -> int:
        """The account that their work belongs to: their team's, or their own."""
        return self.terms.teams.holder(self.member.account.id, self.assignment.id)


class SubmissionState(StrEnum):
    """A submission's status as its viewer gets it."""

    GRADED = "graded"
    INVALID = "invalid"
    ERROR = "error"
    PENDING = "pending"
    RECEIVED = "received"
    """In an exam: stored, and nothing more is said."""


def enter_course(site: Site, session: Session, viewer: Account, course_id: str) -> CourseContext:
    context = _enter(site, session, viewer, course_id, None)
    return _with_unlocked(session, context, context.course.outline.assignments)


def _with_unlocked(
    session: Session, context: CourseContext, assignments: Iterable[Assignment]
) -> CourseContext:
    if not (gated := [each for each in assignments if context.is_locked(each)]):
        return context
    ids = unlocked(session, context.course, context.member, gated, context.sees_scores)
    return replace(context, unlocked=ids)


def _enter(
    site: Site,
    session: Session,
    viewer: Account,
    course_id: str,
    now: datetime | None,
    assignment_id: str | None = None,
) -> CourseContext:
    now = now or site.clock()
    course = site.course_cache.course(session, course_id)
    member = find_member(session, course.id, viewer.id) if course else None
    if course is None or member is None or member.awaits_code:
        raise NotFound
    return CourseContext(course, member, load_terms(session, course, viewer.id, assignment_id), now)


def enter_item(
    site: Site, session: Session, viewer: Account, place: ItemRef, now: datetime | None = None
) -> ItemContext:
    """`now` is for a request that was received earlier, and has waited its turn."""
    context = _enter(site, session, viewer, place.course_id, now, place.assignment_id)
    assignment = context.course.assignment(place.assignment_id)
    if assignment is None or (assignment.id == UNPUBLISHED and not context.member.is_staff):
        raise NotFound
    context = _with_unlocked(session, context, [assignment])
    if reason := context.barrier(assignment):
        raise Refused(reason)
    if place.item_id not in context.item_ids(assignment):
        raise NotFound
    return context.at(assignment, place.item_id)


def enter_beside(entry: ItemContext, item_ids: Iterable[str]) -> list[ItemContext]:
    """Those of the items that are in the same assignment, and so under the same rules."""
    own = entry.item_ids(entry.assignment)
    return [entry.at(entry.assignment, each) for each in item_ids if each in own]


def require_staff(member: Member) -> None:
    if not member.is_staff:
        raise Forbidden


def require_teacher(member: Member) -> None:
    if member.role is not Role.TEACHER:
        raise Forbidden


def sees_work_of(viewer: Member, author: Member, submission_id: int | None = None) -> bool:
    """An assistant sees their groups' students. Having no group counts as one group.

    A team's work is that of each member, and a submission stays that of those who left after it.
    """
    if isinstance(author, TeamAuthor) and viewer.role is not Role.TEACHER:
        return any(sees_work_of(viewer, one) for one in people_behind(author, submission_id))
    if viewer.account.id == author.account.id or viewer.role is Role.TEACHER:
        return True
    if viewer.role is Role.STUDENT or author.is_staff:
        return False
    return bool(set(viewer.groups) & set(author.groups)) or not (viewer.groups or author.groups)


def disclose(
    viewer: CourseContext, assignment: Assignment | None, result: Result | None
) -> tuple[SubmissionState, Result | None]:
    """All that the viewer may learn of a submission's latest result."""
    # "Unreadable" reveals nothing of the key, and its author must be told.
    is_unreadable = result is not None and result.status is Status.INVALID
    if not (is_unreadable or viewer.sees_scores(assignment)):
        return SubmissionState.RECEIVED, None
    return (SubmissionState(result.status.value) if result else SubmissionState.PENDING), result


def sees_hints(entry: ItemContext) -> bool:
    return entry.rules.mode is not Mode.EXAM or _solutions_are_out(entry, entry.assignment)


def sees_solution(entry: ItemContext, *, spent: int, is_solved: bool) -> bool:
    """Never while another assignment that has the same item keeps its solutions back."""
    if entry.member.is_staff:
        return True
    own, rules = entry.assignment, entry.rules
    holders = [each for each in entry.course.outline.assignments if entry.item.id in each.items]
    if any(each.id != own.id and _keeps_solutions(entry, each) for each in holders):
        return False
    if _solutions_are_out(entry, own):
        return True
    if rules.solutions is not Solutions.AFTER_ANSWER:
        return False
    # Practice with no limit shows it after one try; homework only when no try could gain from it.
    enough = rules.attempts or (1 if rules.mode is Mode.PRACTICE else inf)
    return is_solved or spent >= enough or not entry.item.points


def sees_in_revision(entry: ItemContext, *, spent: int, is_solved: bool) -> bool:
    """Revision shows solutions, and a returning question reveals that it was missed."""
    return entry.sees_items(entry.assignment) and sees_solution(
        entry, spent=spent, is_solved=is_solved
    )


def gives_solutions_freely(assignment: Assignment) -> bool:
    rules = assignment.rules
    return rules.mode is Mode.PRACTICE and rules.solutions is Solutions.AFTER_ANSWER


def _keeps_solutions(context: CourseContext, assignment: Assignment) -> bool:
    return not (gives_solutions_freely(assignment) or _solutions_are_out(context, assignment))


def _solutions_are_out(context: CourseContext, assignment: Assignment) -> bool:
    return context.sees_scores(assignment) and context.terms.solutions_are_out(
        assignment, context.now
    )
