"""Staff arrange an assignment's teams, by hand or at random."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import ceil

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member, members_of
from ardoise.accounts.tokens import digest
from ardoise.base.errors import NotFound
from ardoise.base.wording import Declined, Wording, say
from ardoise.policy import access
from ardoise.policy.marks.calculation import assignment_mark
from ardoise.policy.marks.records import records_of
from ardoise.policy.staff_scope import StaffScope, enter_staff_scope
from ardoise.policy.teams.authors import TeamAuthor, team_authors
from ardoise.runtime.site import Site
from ardoise.storage.models import SubmissionRow, WorkRow
from ardoise.teaching.teams.deadlines import Records, kept_deadlines, sent_by
from ardoise.teaching.teams.forming import seats_taken, team_assignment
from ardoise.teaching.teams.moving import Mover
from ardoise_graders.items.course import Assignment, TeamRule


class Destination(StrEnum):
    NEW_TEAM = "new"
    NO_TEAM = "alone"


class NeedsConfirming(Declined):
    """Its reasons are what the move would do. Send it again with `confirmed`."""

    @property
    def stamp(self) -> str:
        return digest(str(self))


@dataclass(frozen=True)
class ListedTeam:
    team: TeamAuthor
    submissions: int
    is_theirs: bool
    """All of its members are the viewer's students, so they may change it."""

    @property
    def seats(self) -> int:
        return seats_taken(self.team)


@dataclass(frozen=True)
class Arrangement:
    scope: StaffScope
    assignment: Assignment
    rule: TeamRule
    teams: tuple[ListedTeam, ...]
    """Those in which the viewer has a student."""
    alone: tuple[Member, ...]
    have_sent: frozenset[int]
    """Account ids of the students and teams that have answers."""

    @property
    def left(self) -> list[Member]:
        """Those whom chance may place: they have no teammate, and nothing was sent."""
        single = (
            each.team.members[0]
            for each in self.teams
            if each.is_theirs and len(each.team.members) == 1 and not each.submissions
        )
        free = (each for each in (*self.alone, *single) if not each.is_withdrawn)
        return [each for each in free if each.account.id not in self.have_sent]


def open_arrangement(
    site: Site, viewer: Account, course_id: str, assignment_id: str
) -> Arrangement:
    with site.database.reading() as session:
        return _arrangement(site, session, viewer, course_id, assignment_id)


def move_students(
    site: Site,
    viewer: Account,
    course_id: str,
    assignment_id: str,
    account_ids: Collection[int],
    to: int | Destination,
    confirmed: str = "",
) -> None:
    """`to` may be a team's id, and `confirmed` the stamp of a `NeedsConfirming`.

    Raises that, or `Declined`.
    """
    with site.database.writing() as session:
        found = _arrangement(site, session, viewer, course_id, assignment_id)
        context, assignment = found.scope.context, found.assignment
        if not account_ids:
            raise Declined(say("Tick at least one student."))
        touched = _touched(found, set(account_ids), to)
        people = [
            each
            for each in members_of(session, context.course.id, with_withdrawn=True)
            if each.account.id in touched
        ]

        def records() -> Records:
            return records_of(session, context.course, people, assignment_id=assignment.id)

        before = records()
        # A team goes on from the work of whoever has sent the most, so no attempt is gained.
        order = sorted(set(account_ids), key=lambda each: (-len(sent_by(before[each])), each))
        _move(Mover(session, context.course.id, assignment.id), order, to)
        kept = kept_deadlines(context.course.id, assignment, before, records(), context.now)
        session.add_all(list(kept))
        effects = NeedsConfirming(*_effects(found, before, records(), order[0]))
        if effects.reasons and confirmed != effects.stamp:
            raise effects


def place_at_random(
    site: Site, viewer: Account, course_id: str, assignment_id: str, *, within_groups: bool
) -> int:
    """Makes teams as full and as even as can be. Returns how many students it placed."""
    with site.database.writing() as session:
        found = _arrangement(site, session, viewer, course_id, assignment_id)
        mover = Mover(session, found.scope.context.course.id, found.assignment.id)
        lots = defaultdict(list)
        for student in found.left:
            lots[student.groups if within_groups else ()].append(student.account.id)
        with_room = [
            each.team
            for each in found.teams
            if each.is_theirs
            and not each.submissions
            and 1 < seats_taken(each.team) < found.rule.size
        ]
        placed = 0
        for groups, students in sorted(lots.items()):
            secrets.SystemRandom().shuffle(students)
            count = ceil(len(students) / found.rule.size)
            for some in (students[start::count] for start in range(count)):
                fitting = (one for one in with_room if not within_groups or one.groups == groups)
                if len(some) > 1:
                    _move(mover, some, Destination.NEW_TEAM)
                elif team := next(fitting, None):
                    mover.join(some[0], team.account.id)
                    with_room.remove(team)
                else:
                    continue
                placed += len(some)
        return placed


def _move(mover: Mover, students: Sequence[int], to: int | Destination) -> None:
    if to is Destination.NO_TEAM:
        for student in students:
            mover.leave(student)
        return
    team = mover.start(students[0]) if isinstance(to, Destination) else to
    for student in students:
        mover.join(student, team)


def _touched(found: Arrangement, moved: set[int], to: int | Destination) -> set[int]:
    """With their teammates, old and new. Raises `NotFound` unless all are the viewer's."""
    teams = [each.team for each in found.teams if each.is_theirs]
    members = {team.account.id: {one.account.id for one in team.members} for team in teams}
    theirs = {each.account.id for each in found.alone}.union(*members.values())
    if not moved <= theirs:
        raise NotFound
    if not isinstance(to, Destination) and to not in members:
        raise Declined(say("This team no longer exists. Choose another."))
    return moved.union(*(own for key, own in members.items() if key == to or own & moved))


def _effects(found: Arrangement, before: Records, after: Records, moved: int) -> Iterator[Wording]:
    course, assignment = found.scope.context.course, found.assignment
    team = after[moved].terms.teams.of(moved, assignment.id)
    seats = sum(not after[each].member.is_withdrawn for each in team.members) if team else 0
    if seats > found.rule.size:
        yield say(
            "The team would have {count} members, instead of {size} at most.",
            count=seats,
            size=found.rule.size,
        )
    for key, record in after.items():
        was, becomes = (assignment_mark(course, assignment, one) for one in (before[key], record))
        had, has = set(sent_by(before[key])), set(sent_by(record))
        if had != has or was.points != becomes.points:
            yield say(
                "{name}: the mark goes from {before} to {after}. Answers that stop counting: "
                "{lost}. Answers that start to: {gained}.",
                name=record.member.account.name,
                before="—" if was.points is None else was.points,
                after="—" if becomes.points is None else becomes.points,
                lost=len(had - has),
                gained=len(has - had),
            )


def _arrangement(
    site: Site, session: Session, viewer: Account, course_id: str, assignment_id: str
) -> Arrangement:
    scope = enter_staff_scope(site, session, viewer, course_id)
    course, staff = scope.context.course, scope.context.member
    assignment, rule = team_assignment(scope.context, assignment_id)
    counts = (
        select(WorkRow.account_id, func.count())
        .join(SubmissionRow)
        .where(WorkRow.course_id == course.id, WorkRow.assignment_id == assignment.id)
        .group_by(WorkRow.account_id)
    )
    sent = dict(session.execute(counts).all())
    listed = (
        ListedTeam(team, sent.get(key, 0), all(access.sees_work_of(staff, m) for m in team.members))
        for key, team in team_authors(session, course.outline, assignment.id).items()
        if team.members and access.sees_work_of(staff, team)
    )
    teams = scope.terms.teams
    alone = (each for each in scope.students if not teams.of(each.account.id, assignment.id))
    have_sent = {*sent, *(key for key, name in teams.stays if name == assignment.id)}
    return Arrangement(scope, assignment, rule, tuple(listed), tuple(alone), frozenset(have_sent))
