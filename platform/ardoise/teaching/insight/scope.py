"""Whose work a member of staff is looking at."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sqlalchemy import ColumnElement, SQLColumnExpression, and_, bindparam, exists
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member, students_in
from ardoise.base.errors import NotFound
from ardoise.base.text import folded
from ardoise.policy import access
from ardoise.policy.access import CourseContext
from ardoise.policy.teams.authors import team_authors
from ardoise.policy.teams.membership import Teams, load_teams
from ardoise.runtime.draws.stored import load_draws
from ardoise.runtime.site import Site
from ardoise.storage.models import WorkRow
from ardoise.storage.models.teams import STILL_IN, TeamMemberRow
from ardoise.teaching.gradebook.scope import enter_as_staff
from ardoise_graders.items.course import Assignment


@dataclass(frozen=True)
class Scope:
    context: CourseContext
    students: Mapping[int, Member]
    """By account id: the viewer's students, or those of them in `group`."""
    groups: tuple[str, ...]
    """Those that the viewer may choose from."""
    group: str
    namesakes: frozenset[int]
    """Account ids of those who share their name with someone in the course, in any group."""
    teams: Teams
    authors: Mapping[int, Member]
    """By account id: the students, and the teams that any of them is in."""

    def name_of(self, student: Member) -> str:
        """With the login, where the name alone does not say who it is."""
        account = student.account
        return f"{account.name} ({account.login})" if account.id in self.namesakes else account.name

    def work(self, assignment_id: str = "", item_id: str = "") -> ColumnElement[bool]:
        """The condition on rows of work: in the course, in one assignment, or on one item."""
        wanted = [
            WorkRow.course_id == self.context.course.id,
            among(WorkRow.account_id, self.authors),
        ]
        if self.teams.current:
            in_a_team = exists().where(
                TeamMemberRow.course_id == WorkRow.course_id,
                TeamMemberRow.account_id == WorkRow.account_id,
                TeamMemberRow.assignment_id == WorkRow.assignment_id,
                TeamMemberRow.left_after == STILL_IN,
            )
            wanted.append(~in_a_team)
        if assignment_id:
            wanted.append(WorkRow.assignment_id == assignment_id)
        if item_id:
            wanted.append(WorkRow.item_id == item_id)
        return and_(*wanted)

    def takers(self, session: Session, assignment: Assignment) -> Counter[str]:
        """How many of the students have each item. A team counts as one."""
        holders = {self.teams.holder(each, assignment.id): each for each in self.students}
        if not assignment.pools:
            return Counter(dict.fromkeys(assignment.items, len(holders)))
        draws = load_draws(session, self.context.course.outline, holders.values()).values()
        return Counter(
            item for own in draws for item in assignment.items_for(own.get(assignment.id, ()))
        )


def open_scope(site: Site, session: Session, viewer: Account, course_id: str, group: str) -> Scope:
    """Raises `Forbidden` for a student. Staff's own answers are never counted."""
    context = enter_as_staff(site, session, viewer, course_id)
    everyone = students_in(session, context.course.id)
    students = [member for member in everyone if access.sees_work_of(context.member, member)]
    groups = tuple(sorted({name for student in students for name in student.groups}))
    if group and group not in groups:
        raise NotFound
    chosen = {each.account.id: each for each in students if not group or group in each.groups}
    teams = load_teams(session, context.course.outline)
    authors = chosen | {
        key: team
        for key, team in team_authors(session, context.course.outline).items()
        if any(each.account.id in chosen for each in team.members)
    }
    return Scope(context, chosen, groups, group, _namesakes(everyone), teams, authors)


def _namesakes(students: Iterable[Member]) -> frozenset[int]:
    """Case, accents and the order of the words tell nobody apart."""
    names = {one.account.id: frozenset(folded(one.account.name).split()) for one in students}
    uses = Counter(names.values())
    return frozenset(account_id for account_id, name in names.items() if uses[name] > 1)


def among(column: SQLColumnExpression[int], ids: Iterable[int]) -> ColumnElement[bool]:
    """With the numbers written out, since a statement takes only so many parameters."""
    return column.in_(bindparam(None, list(ids), expanding=True, literal_execute=True))
