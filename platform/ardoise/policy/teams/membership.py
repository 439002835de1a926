"""Who is in which team.

A holder is the account that work belongs to: a student's team, or the student if they have none.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, and_, or_, select
from sqlalchemy.orm import Session

from ardoise.storage.models import EnrolmentRow, GroupMemberRow, Role, SubmissionRow, WorkRow
from ardoise.storage.models.teams import STILL_IN, TeamMemberRow, TeamRow
from ardoise_graders.items.course import Outline

_MAX_LISTED_IDS = 10_000

Key = tuple[int, str]
"""A student's account id, and an assignment's id."""


@dataclass(frozen=True)
class Team:
    id: int
    """Of its account."""
    number: int
    seed: int
    members: Mapping[int, Sequence[str]]
    """Each one's groups, by account id. Those who were withdrawn from the course stay in."""


@dataclass(frozen=True)
class Stay:
    """A student's time in a team that they left after it had sent something."""

    team_id: int
    last_submission_id: int

    def covers(self) -> ColumnElement[bool]:
        """Of submissions."""
        return and_(
            SubmissionRow.account_id == self.team_id, SubmissionRow.id <= self.last_submission_id
        )


@dataclass(frozen=True)
class Teams:
    current: Mapping[Key, Team] = field(default_factory=dict)
    stays: Mapping[Key, Sequence[Stay]] = field(default_factory=dict)

    @property
    def ids(self) -> set[int]:
        left = {stay.team_id for each in self.stays.values() for stay in each}
        return left | {team.id for team in self.current.values()}

    def of(self, account_id: int, assignment_id: str) -> Team | None:
        return self.current.get((account_id, assignment_id))

    def holder(self, account_id: int, assignment_id: str) -> int:
        team = self.of(account_id, assignment_id)
        return team.id if team else account_id

    def carried(self, account_id: int, assignment_id: str) -> Sequence[Stay]:
        """Someone who goes on alone keeps what their team had sent, and the attempts it spent."""
        key = account_id, assignment_id
        return () if key in self.current else self.stays.get(key, ())

    def counted(self, account_id: int, assignment_id: str) -> ColumnElement[bool]:
        """Of the assignment's submissions, joined to their work: those that make their mark."""
        carried = self.carried(account_id, assignment_id)
        holders = [self.holder(account_id, assignment_id), *(each.team_id for each in carried)]
        if not carried:
            return WorkRow.account_id == holders[0]
        covered = or_(SubmissionRow.account_id == account_id, *(each.covers() for each in carried))
        return and_(WorkRow.account_id.in_(holders), covered)

    def work_of(self, account_id: int) -> ColumnElement[bool]:
        """Of a course's work: the rows in which the student works now."""
        teams = {name: team.id for (key, name), team in self.current.items() if key == account_id}
        if not teams:
            return WorkRow.account_id == account_id
        return and_(
            WorkRow.account_id.in_([account_id, *teams.values()]),
            or_(WorkRow.account_id != account_id, WorkRow.assignment_id.not_in(teams)),
        )


NO_TEAMS = Teams()


def load_teams(
    session: Session,
    outline: Outline,
    account_ids: Collection[int] | None = None,
    assignment_id: str | None = None,
) -> Teams:
    """Those of these students, or of the class. One query, or none if no assignment has teams."""
    names = [one.id for one in outline.assignments if one.teams and assignment_id in (None, one.id)]
    if not names:
        return NO_TEAMS
    row = TeamMemberRow
    is_theirs = and_(
        EnrolmentRow.course_id == row.course_id, EnrolmentRow.account_id == row.account_id
    )
    query = (
        select(row.account_id, row.assignment_id, row.left_after, GroupMemberRow.group_name)
        .add_columns(row.team_id, TeamRow.number, TeamRow.seed)
        .join_from(row, TeamRow)
        .join(EnrolmentRow, is_theirs)
        .outerjoin(GroupMemberRow)
        .where(row.assignment_id.in_(names), EnrolmentRow.role == Role.STUDENT)
    )
    if account_ids is None or len(account_ids) > _MAX_LISTED_IDS:
        query = query.where(row.course_id == outline.id)
    else:
        own = select(row.team_id).filter_by(course_id=outline.id).correlate(None)
        query = query.where(row.team_id.in_(own.where(row.account_id.in_(list(account_ids)))))
    members: dict[int, dict[int, list[str]]] = defaultdict(dict)
    current: dict[Key, Team] = {}
    stays: dict[Key, dict[Stay, None]] = defaultdict(dict)
    for account_id, name, left_after, group, team_id, number, seed in session.execute(query):
        if left_after == STILL_IN:
            members[team_id].setdefault(account_id, []).extend([group] if group else [])
            current[account_id, name] = Team(team_id, number, seed, members[team_id])
        else:
            stays[account_id, name][Stay(team_id, left_after)] = None
    return Teams(current, {key: tuple(each) for key, each in stays.items()})
