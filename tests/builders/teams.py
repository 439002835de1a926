"""A course with one team assignment, and what its people do."""

import pytest

from ardoise.policy.courses import open_course
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.teams import forming
from ardoise.teaching.teams.arranging import Destination, NeedsConfirming, move_students

from tests.builders.courses import WHY

TEAMS = "    teams: {size: 3, until: 2027-03-11}\n"
OUTLINE = f"""\
timezone: UTC
assignments:
  - id: project
    mode: homework
    due: 2027-03-12 18:00
    closes: 2027-03-30
    late_penalty: 25%
    attempts: 2
{TEAMS}    items: [one, why, double, {{draw: 1, from: [q1, q2, q3, q4]}}]
  - {{id: solo, mode: homework, items: [one]}}
"""
NUMBER = "---\ntype: number\nanswer: 1\nmistakes: [{answer: 0, say: No.}]\n---\nOne?\n"
FILES = {f"{name}.md": NUMBER for name in ("one", "q1", "q2", "q3", "q4")} | {
    "course.yaml": OUTLINE,
    "why.md": WHY,
}
GROUPS = {"ada": "A", "amy": "A", "ann": "A", "bob": "B", "ben": "B"}
PEOPLE = (
    *(RosterPerson(1, x, f"Sample {x.title()}", "", (group,)) for x, group in GROUPS.items()),
    RosterPerson(6, "assistant", "Sample Assistant", groups=("A",), role=Role.ASSISTANT),
    RosterPerson(7, "teacher", "Sample Teacher", role=Role.TEACHER),
)


class Teams:
    ALONE = Destination.NO_TEAM

    def __init__(self, site, people):
        self.site, self.people = site, people

    def at(self, login):
        return self.site, self.people[login], "algebra", "project"

    def own(self, login):
        context = open_course(self.site, self.people[login], "algebra")
        return forming.own_team(self.site, context, "project")

    def id_of(self, login):
        return self.own(login).team.account.id

    def mates(self, login):
        team = self.own(login).team
        return {each.account.login for each in team.members} if team else set()

    def form(self, first, *others):
        """As students do."""
        for login in others:
            forming.invite(*self.at(first), login)
            forming.answer_invitation(*self.at(login), self.id_of(first), accepts=True)

    def move(self, *logins, to=Destination.NEW_TEAM, by="teacher"):
        """As staff do. `to` may be a member's login. Returns what had to be confirmed."""
        to = to if isinstance(to, Destination) else self.id_of(to)
        asked = (*self.at(by), [self.people[each].id for each in logins], to)
        try:
            move_students(*asked)
        except NeedsConfirming as effects:
            move_students(*asked, effects.stamp)
            return str(effects)
        return ""


@pytest.fixture(scope="session")
def teams_site(prepare_site):
    return prepare_site(FILES, people=PEOPLE)


@pytest.fixture
def teams(site, people):
    return Teams(site, people)
