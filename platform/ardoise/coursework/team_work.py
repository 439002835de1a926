"""What the path of an answer does besides, in an assignment that has teams."""

from collections import Counter

from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from ardoise.base.errors import Refusal, Refused
from ardoise.policy.access import CourseContext, ItemContext
from ardoise.policy.teams.membership import load_teams
from ardoise.storage.models import AttemptRow, SubmissionRow, WorkRow
from ardoise.storage.models.teams import TeamSenderRow


def require_same_team(session: Session, entry: ItemContext) -> None:
    """Under the write lock: they may have changed team since the request came in."""
    if entry.assignment.teams:
        key = entry.member.account.id, entry.assignment.id
        teams = load_teams(session, entry.course.outline, [key[0]], key[1])
        if (teams.holder(*key), teams.carried(*key)) != (
            entry.holder_id,
            entry.terms.teams.carried(*key),
        ):
            raise Refused(Refusal.TEAM_CHANGED)


def note_sender(session: Session, entry: ItemContext, submission_id: int) -> None:
    if entry.team:
        session.add(TeamSenderRow(submission_id=submission_id, account_id=entry.member.account.id))


def carried_attempts(session: Session, entry: ItemContext) -> int:
    if not entry.terms.teams.carried(entry.member.account.id, entry.assignment.id):
        return 0
    return carried_by_item(session, entry)[entry.assignment.id, entry.item.id]


def carried_by_item(session: Session, context: CourseContext) -> Counter[tuple[str, str]]:
    """By assignment id and item id, the attempts spent in teams that they left to work alone."""
    teams, account_id = context.terms.teams, context.member.account.id
    names = (name for key, name in teams.stays if key == account_id)
    if not (stays := [stay for name in names for stay in teams.carried(account_id, name)]):
        return Counter()
    place = (WorkRow.assignment_id, WorkRow.item_id)
    counts = (
        select(*place, func.count())
        .join_from(SubmissionRow, WorkRow)
        .join(AttemptRow, AttemptRow.submission_id == SubmissionRow.id)
        .where(or_(*(stay.covers() for stay in stays)))
        .group_by(*place)
    )
    return Counter({(name, item_id): n for name, item_id, n in session.execute(counts)})
