"""What becomes of teams when an assignment no longer has any, or a member is erased."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Select, exists, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import members_of
from ardoise.base.wording import Declined, say
from ardoise.policy.marks.records import records_of
from ardoise.runtime.site import Site
from ardoise.storage.models import SubmissionRow, WorkRow
from ardoise.storage.models.teams import TeamMemberRow, TeamRow
from ardoise.teaching.privacy.ownership import delete_rows, own_rows
from ardoise.teaching.teams.deadlines import kept_deadlines
from ardoise.teaching.teams.moving import Mover
from ardoise_graders.items.course import Outline


def require_teams_kept(session: Session, outline: Outline) -> None:
    """Raises `Declined` if the outline would part students from what their team has sent."""
    has_sent = exists().where(
        WorkRow.course_id == outline.id,
        WorkRow.account_id == TeamMemberRow.team_id,
        SubmissionRow.work_id == WorkRow.id,
    )
    if found := session.execute(_without_teams(outline).where(has_sent).limit(1)).first():
        cause = say(
            '{assignment}: teams have sent answers to it, so it must keep "teams". For work done '
            "alone, add another assignment.",
            assignment=found[0],
        )
        raise Declined(cause)


def disband_teams(session: Session, outline: Outline) -> None:
    """In the assignments that no longer have any. Each member goes on from the team's drafts."""
    for assignment_id, student in session.execute(_without_teams(outline)).all():
        Mover(session, outline.id, assignment_id).leave(student, goes_on_with_it=True)


def _without_teams(outline: Outline) -> Select[str, int]:
    names = [each.id for each in outline.assignments if each.teams is None]
    members = select(TeamMemberRow.assignment_id, TeamMemberRow.account_id)
    return members.filter_by(course_id=outline.id).where(TeamMemberRow.assignment_id.in_(names))


@contextmanager
def keeping_teammates_marks(site: Site, session: Session, account_id: int) -> Iterator[None]:
    """Around a person's erasure. A team that had nobody else is erased with them."""
    own = (
        select(TeamRow).join(TeamMemberRow).where(TeamMemberRow.account_id == account_id).distinct()
    )
    lone, shared = [], []
    for team in session.scalars(own).all():
        listed = select(TeamMemberRow.account_id).filter_by(team_id=team.account_id)
        others = set(session.scalars(listed)) - {account_id}
        if not others:
            lone.append(team.account_id)
            continue
        course = site.course_cache.course(session, team.course_id)
        if course and (assignment := course.assignment(team.assignment_id)):
            everyone = members_of(session, course.id, with_withdrawn=True)
            mates = [each for each in everyone if each.account.id in others]
            before = records_of(session, course, mates, assignment_id=assignment.id)
            shared.append((course, assignment, mates, before))
    yield
    for team_id in lone:
        delete_rows(session, own_rows(team_id))
    for course, assignment, mates, before in shared:
        after = records_of(session, course, mates, assignment_id=assignment.id)
        session.add_all(list(kept_deadlines(course.id, assignment, before, after, site.clock())))
