"""What the staff's pages on deadlines show."""

from dataclasses import dataclass
from datetime import datetime

from ardoise.accounts.people import Account
from ardoise.policy.rules import Phase, phase
from ardoise.policy.staff_scope import StaffScope, enter_staff_scope
from ardoise.runtime.site import Site
from ardoise.teaching.schedule.extensions import Granted, extensions_of, is_overtaken
from ardoise.teaching.schedule.extra_time import Allowance, allowances_of
from ardoise.teaching.schedule.releases import Release, not_done, releases_of
from ardoise_graders.items.course import Assignment, Mode
from ardoise_graders.items.rule_keys import group_key


@dataclass(frozen=True)
class ScheduleLine:
    """One assignment, as the class as a whole has it."""

    room: StaffScope
    assignment: Assignment

    @property
    def is_exam(self) -> bool:
        return self.assignment.rules.mode is Mode.EXAM

    @property
    def is_released(self) -> bool:
        return self.is_exam and self.room.terms.is_released(self.assignment)

    @property
    def phase(self) -> Phase:
        """Open while it is open to any of the viewer's students."""
        room, assignment = self.room, self.assignment
        has_terms = self.is_exam or assignment.group_dates or assignment.id in room.terms.extensions
        members = (room.students if has_terms else ()) or (room.context.member,)
        phases = {
            phase(room.terms.rules_for(each, assignment), room.context.now) for each in members
        }
        order = (Phase.OPEN, Phase.LATE, Phase.UPCOMING, Phase.CLOSED)
        return next(each for each in order if each in phases)

    @property
    def extension_count(self) -> int:
        granted = self.room.terms.extensions.get(self.assignment.id, ())
        students, groups = {each.account.id for each in self.room.students}, self.room.groups
        return sum(
            not is_overtaken(self.room.terms, each, self.assignment, self.room.students)
            for each in granted
            if each.account_id in students or each.group in groups
        )

    @property
    def unknown_groups(self) -> list[str]:
        """Those of `course.yaml` that no student is in: a typing mistake, as often as not."""
        if not (self.room.is_teacher and self.assignment.group_dates):
            return []
        known = set(map(group_key, self.room.groups))
        return [name for name in self.assignment.group_dates if group_key(name) not in known]

    @property
    def last_closing(self) -> datetime | None:
        return self.room.terms.last_closing(self.assignment)

    @property
    def solutions_are_out(self) -> bool:
        return self.room.terms.solutions_are_out(self.assignment, self.room.context.now)

    @property
    def marks_held_back(self) -> int:
        """How many students cannot see their marks yet, though they are released."""
        terms, now = self.room.terms, self.room.context.now
        return sum(
            not terms.shows_scores(each, self.assignment, now) for each in self.room.students
        )

    @property
    def not_done(self) -> int:
        return len(not_done(self.room, self.assignment))


@dataclass(frozen=True)
class Schedule:
    room: StaffScope
    lines: list[ScheduleLine]
    allowances: list[Allowance]


@dataclass(frozen=True)
class Details:
    line: ScheduleLine
    extensions: list[Granted]
    releases: list[Release]


def open_schedule(site: Site, viewer: Account, course_id: str) -> Schedule:
    with site.database.reading() as session:
        room = enter_staff_scope(site, session, viewer, course_id)
        lines = [ScheduleLine(room, each) for each in room.context.course.outline.assignments]
        return Schedule(room, lines, allowances_of(session, room))


def open_details(site: Site, viewer: Account, course_id: str, assignment_id: str) -> Details:
    with site.database.reading() as session:
        room = enter_staff_scope(site, session, viewer, course_id)
        assignment = room.context.published(assignment_id)
        return Details(
            ScheduleLine(room, assignment),
            extensions_of(session, room, assignment),
            releases_of(session, room, assignment),
        )
