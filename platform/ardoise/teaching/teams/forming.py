"""Students form their own teams: a member invites, and the invited student accepts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import delete, func, or_, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import IS_ENROLLED, Account, normal_login
from ardoise.base.errors import Forbidden, NotFound
from ardoise.base.wording import Declined, Wording, say
from ardoise.policy import access
from ardoise.policy.access import CourseContext
from ardoise.policy.rules import Phase, last_instant
from ardoise.policy.teams.authors import TeamAuthor, find_author
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow, EnrolmentRow, Role, SubmissionRow, WorkRow
from ardoise.storage.models.teams import TeamInvitationRow, TeamRow
from ardoise.teaching.teams.handover import Handover
from ardoise.teaching.teams.moving import Mover
from ardoise_graders.items.course import Assignment, FormedBy, TeamRule


class Obstacle(StrEnum):
    """Why a student cannot change team by themselves."""

    BY_TEACHER = "by_teacher"
    HAS_SENT = "has_sent"
    TOO_LATE = "too_late"
    LOCKED = "locked"


_WHY = {
    Obstacle.BY_TEACHER: say("Your teacher forms the teams."),
    Obstacle.HAS_SENT: say("An answer has been sent, so only staff can now change your team."),
    Obstacle.TOO_LATE: say("The time for forming teams is over. Only staff can change them."),
    Obstacle.LOCKED: say("You can join a team once this assignment is unlocked."),
}


@dataclass(frozen=True)
class EarlierAnswer:
    submission_id: int
    item_id: str
    received_at: datetime


@dataclass(frozen=True)
class OwnTeam:
    context: CourseContext
    assignment: Assignment
    rule: TeamRule
    team: TeamAuthor | None
    has_sent: bool
    """They, or their team."""
    obstacle: Obstacle | None
    until: datetime | None
    invited: tuple[Account, ...]
    """By their team. Show no name: whoever types a login must not learn whose it is."""
    invitations: tuple[TeamAuthor, ...]

    @property
    def why_not(self) -> Wording | None:
        return _WHY[self.obstacle] if self.obstacle else None

    @property
    def has_room(self) -> bool:
        return (seats_taken(self.team) if self.team else 1) + len(self.invited) < self.rule.size


def seats_taken(team: TeamAuthor) -> int:
    return sum(not each.is_withdrawn for each in team.members)


def team_assignment(context: CourseContext, assignment_id: str) -> tuple[Assignment, TeamRule]:
    assignment = context.course.assignment(assignment_id)
    if assignment is None or assignment.teams is None:
        raise NotFound
    return assignment, assignment.teams


def own_team(site: Site, context: CourseContext, assignment_id: str) -> OwnTeam:
    with site.database.reading() as session:
        return _own_team(session, context, assignment_id)


def earlier_answers(site: Site, own: OwnTeam) -> list[EarlierAnswer]:
    """Those that they sent alone or in a former team, and that no longer make their mark."""
    context, key = own.context, (own.context.member.account.id, own.assignment.id)
    if own.team is None or not context.sees_items(own.assignment):
        return []
    stays = context.terms.teams.stays.get(key, ())
    query = (
        select(SubmissionRow.id, WorkRow.item_id, SubmissionRow.received_at)
        .join(WorkRow)
        .where(WorkRow.course_id == context.course.id, WorkRow.assignment_id == own.assignment.id)
        .where(or_(SubmissionRow.account_id == key[0], *(stay.covers() for stay in stays)))
        .order_by(SubmissionRow.id.desc())
    )
    with site.database.reading() as session:
        return [EarlierAnswer(*row) for row in session.execute(query)]


def invite(site: Site, viewer: Account, course_id: str, assignment_id: str, typed: str) -> None:
    """By login or e-mail address. Someone with no team starts one. Raises `Declined`."""
    with _changing(site, viewer, course_id, assignment_id) as (own, mover):
        invited = _classmate(mover.session, course_id, typed)
        members = [each.account.id for each in own.team.members] if own.team else [viewer.id]
        if invited in members:
            raise Declined(say("That is you, or someone who is already in your team."))
        if any(each.id == invited for each in own.invited):
            return
        if not own.has_room:
            raise Declined(say("Your team is full, counting those who are invited."))
        team = own.team.account.id if own.team else mover.start(viewer.id)
        mover.session.add(TeamInvitationRow(team_id=team, account_id=invited))


def uninvite(site: Site, viewer: Account, course_id: str, assignment_id: str, who: int) -> None:
    with _changing(site, viewer, course_id, assignment_id) as (own, mover):
        if own.team and any(each.id == who for each in own.invited):
            _forget(mover.session, own.team.account.id, who)


def answer_invitation(
    site: Site, viewer: Account, course_id: str, assignment_id: str, team_id: int, *, accepts: bool
) -> None:
    """Accepting leaves their present team. Raises `Declined`."""
    with _changing(site, viewer, course_id, assignment_id) as (own, mover):
        team = next((each for each in own.invitations if each.account.id == team_id), None)
        if team is None:
            raise Declined(say("This invitation no longer holds."))
        if not accepts:
            _forget(mover.session, team_id, viewer.id)
        elif seats_taken(team) >= own.rule.size:
            raise Declined(say("This team is full."))
        else:
            mover.join(viewer.id, team_id)


def leave_team(site: Site, viewer: Account, course_id: str, assignment_id: str) -> None:
    with _changing(site, viewer, course_id, assignment_id) as (_, mover):
        mover.leave(viewer.id)


@contextmanager
def _changing(
    site: Site, viewer: Account, course_id: str, assignment_id: str
) -> Iterator[tuple[OwnTeam, Mover]]:
    with site.database.writing() as session:
        context = access.enter_course(site, session, viewer, course_id)
        own = _own_team(session, context, assignment_id)
        if own.why_not:
            raise Declined(own.why_not)
        yield own, Mover(session, context.course.id, own.assignment.id)


def _own_team(session: Session, context: CourseContext, assignment_id: str) -> OwnTeam:
    assignment, rule = team_assignment(context, assignment_id)
    if context.member.is_staff:
        raise Forbidden
    course_id, account_id = context.course.id, context.member.account.id
    work, key = Handover(session, course_id, assignment.id), (account_id, assignment.id)
    holder = context.terms.teams.holder(*key)
    has_sent = key in context.terms.teams.stays or bool(work.last_submission(holder))
    until = rule.until or context.rules_of(assignment).due
    obstacle = _obstacle(context, assignment, until, has_sent=has_sent)
    invited = select(AccountRow).join(TeamInvitationRow).filter_by(team_id=holder)
    inviting = (
        select(TeamRow.account_id)
        .filter_by(course_id=course_id, assignment_id=assignment.id)
        .join(TeamInvitationRow)
        .where(TeamInvitationRow.account_id == account_id)
        .order_by(TeamRow.number)
    )
    open_teams = (
        _team(session, course_id, each)
        for each in (() if obstacle else session.scalars(inviting).all())
        if not work.last_submission(each)
    )
    return OwnTeam(
        context,
        assignment,
        rule,
        team=_team(session, course_id, holder) if holder != account_id else None,
        has_sent=has_sent,
        obstacle=obstacle,
        until=until,
        invited=() if obstacle else tuple(map(Account.of, session.scalars(invited))),
        invitations=tuple(each for each in open_teams if each and seats_taken(each)),
    )


def _obstacle(
    context: CourseContext, assignment: Assignment, until: datetime | None, *, has_sent: bool
) -> Obstacle | None:
    if has_sent:
        return Obstacle.HAS_SENT
    if assignment.teams and assignment.teams.formed_by is FormedBy.TEACHER:
        return Obstacle.BY_TEACHER
    is_past = until and context.now > last_instant(assignment.rules, until)
    if is_past or context.phase_of(assignment) is Phase.CLOSED:
        return Obstacle.TOO_LATE
    return Obstacle.LOCKED if context.is_locked(assignment) else None


def _team(session: Session, course_id: str, team_id: int) -> TeamAuthor | None:
    author = find_author(session, course_id, team_id)
    return author if isinstance(author, TeamAuthor) else None


def _classmate(session: Session, course_id: str, typed: str) -> int:
    name = normal_login(typed)
    students = (
        select(EnrolmentRow.account_id)
        .filter_by(course_id=course_id, role=Role.STUDENT)
        .join(AccountRow)
        .where(IS_ENROLLED)
    )
    for is_them in (AccountRow.login == name, func.lower(EnrolmentRow.email) == name):
        if name and len(found := session.scalars(students.where(is_them)).all()) == 1:
            return found[0]
    raise Declined(say("No student of this course has that login. They can read it on this page."))


def _forget(session: Session, team_id: int, account_id: int) -> None:
    session.execute(delete(TeamInvitationRow).filter_by(team_id=team_id, account_id=account_id))
