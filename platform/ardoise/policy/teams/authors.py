"""The author of some work: a person, or a team that can stand wherever a `Member` does."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member, find_member, members_of, name_key
from ardoise.storage.models import EnrolmentRow, Role
from ardoise.storage.models.teams import STILL_IN, TeamMemberRow, TeamRow
from ardoise_graders.items.course import Outline


@dataclass(frozen=True, kw_only=True)
class TeamAuthor(Member):
    """Its name is that of its members, its login is like `team-3`, and it has all their groups."""

    assignment_id: str
    team_number: int
    members: tuple[Member, ...]
    former: tuple[tuple[Member, int], ...]
    """Each with the id of the last submission before they left."""


def people_behind(author: Member, submission_id: int | None = None) -> tuple[Member, ...]:
    """For a submission, with those who were still in the team when it was sent."""
    if not isinstance(author, TeamAuthor):
        return (author,)
    former = (one for one, last in author.former if submission_id and submission_id <= last)
    return (*author.members, *former)


def is_behind(account: Account, author: Member, submission_id: int | None = None) -> bool:
    return any(each.account.id == account.id for each in people_behind(author, submission_id))


def find_author(session: Session, course_id: str, account_id: int) -> Member | None:
    """For the `account_id` of work or of a submission. They may have been withdrawn."""
    if member := find_member(session, course_id, account_id, with_withdrawn=True):
        return member
    found = _teams(session, TeamRow.course_id == course_id, TeamRow.account_id == account_id)
    return found.get(account_id)


def authors_of(
    session: Session, outline: Outline, *, with_withdrawn: bool = False
) -> dict[int, Member]:
    """Staff, students and teams, by account id. A team is withdrawn once all of its people are."""
    people = members_of(session, outline.id, with_withdrawn=with_withdrawn)
    teams = team_authors(session, outline).values()
    listed = (*people, *(each for each in teams if with_withdrawn or not each.is_withdrawn))
    return {each.account.id: each for each in listed}


def team_authors(
    session: Session, outline: Outline, assignment_id: str | None = None
) -> dict[int, TeamAuthor]:
    """By account id, in the order of their numbers. No query if no assignment has teams."""
    names = [one.id for one in outline.assignments if one.teams and assignment_id in (None, one.id)]
    if not names:
        return {}
    return _teams(session, TeamRow.course_id == outline.id, TeamRow.assignment_id.in_(names))


def _teams(session: Session, *conditions: ColumnElement[bool]) -> dict[int, TeamAuthor]:
    is_theirs = and_(
        EnrolmentRow.course_id == TeamMemberRow.course_id,
        EnrolmentRow.account_id == TeamMemberRow.account_id,
    )
    query = (
        select(TeamRow, EnrolmentRow, TeamMemberRow.left_after)
        .join_from(TeamRow, TeamMemberRow)
        .join(EnrolmentRow, is_theirs)
        .where(*conditions, EnrolmentRow.role == Role.STUDENT)
        .order_by(TeamRow.number)
    )
    found: dict[TeamRow, list[tuple[Member, int]]] = defaultdict(list)
    for team, enrolment, left_after in session.execute(query).unique():
        found[team].append((Member.of(enrolment), left_after))
    return {team.account_id: _author(team, people) for team, people in found.items()}


def _author(team: TeamRow, people: list[tuple[Member, int]]) -> TeamAuthor:
    people.sort(key=lambda pair: name_key(pair[0]))
    members = tuple(one for one, left_after in people if left_after == STILL_IN)
    named = members or [one for one, _ in people]
    return TeamAuthor(
        Account(team.account_id, f"team-{team.number}", ", ".join(m.account.name for m in named)),
        Role.STUDENT,
        number="",
        groups=tuple(sorted({group for one in named for group in one.groups})),
        is_withdrawn=all(one.is_withdrawn for one, _ in people),
        assignment_id=team.assignment_id,
        team_number=team.number,
        members=members,
        former=tuple(pair for pair in people if pair[1] != STILL_IN),
    )
